//go:build interop

package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// A browser is one tab of Chromium, driven through the DevTools protocol over a pair of pipes.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	sent     int
	// requests are the addresses that the page has asked for, and complaints what it has logged as refused or wrong.
	requests, complaints []string
}

type params map[string]any

func startBrowser(t *testing.T) *browser {
	commandsIn, commands, err := os.Pipe()
	check(t, err)
	replies, repliesOut, err := os.Pipe()
	check(t, err)
	check(t, replies.SetReadDeadline(time.Now().Add(5*time.Minute)))
	// CI runs as root, where the sandbox cannot start.
	chromium := exec.Command("chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run", "--remote-debugging-pipe", "--user-data-dir="+t.TempDir(),
		"--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND")
	chromium.ExtraFiles = []*os.File{commandsIn, repliesOut}
	// Its children share this stream, so Wait outlasts them, and their files can be removed.
	chromium.Stderr = new(strings.Builder)
	check(t, chromium.Start())
	commandsIn.Close()
	repliesOut.Close()
	t.Cleanup(func() {
		commands.Close() // which ends it
		_ = chromium.Wait()
		replies.Close()
	})

	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	var tab struct{ TargetID, SessionID string }
	check(t, json.Unmarshal(b.call("Target.createTarget", params{"url": "about:blank"}), &tab))
	check(t, json.Unmarshal(b.call("Target.attachToTarget", params{"targetId": tab.TargetID, "flatten": true}), &tab))
	b.session = tab.SessionID
	for _, domain := range []string{"Page", "Network", "Log"} {
		b.call(domain+".enable", params{})
	}
	return b
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (b *browser) call(method string, p params) json.RawMessage {
	b.t.Helper()
	b.sent++
	command, err := json.Marshal(params{"id": b.sent, "sessionId": b.session, "method": method, "params": p})
	check(b.t, err)
	_, err = b.commands.Write(append(command, 0))
	check(b.t, err)
	for {
		line, err := b.replies.ReadBytes(0)
		check(b.t, err)
		var message struct {
			ID            int
			Method        string
			Result, Error json.RawMessage
			Params        struct {
				Request struct{ URL string }
				Entry   struct{ Text string }
			}
		}
		check(b.t, json.Unmarshal(line[:len(line)-1], &message))
		switch {
		case message.Error != nil:
			b.t.Fatalf("%s: %s", method, message.Error)
		case message.ID == b.sent:
			return message.Result
		case message.Method == "Network.requestWillBeSent" && !strings.HasPrefix(message.Params.Request.URL, "data:"):
			b.requests = append(b.requests, message.Params.Request.URL)
		case message.Method == "Log.entryAdded":
			b.complaints = append(b.complaints, message.Params.Entry.Text)
		}
	}
}

// value evaluates an expression, which works although the page's own scripts are off.
func (b *browser) value(expression string) string {
	b.t.Helper()
	var reply struct{ Result struct{ Value string } }
	check(b.t, json.Unmarshal(b.call("Runtime.evaluate", params{"expression": "String(" + expression + ")"}), &reply))
	return reply.Result.Value
}

// await fails unless a condition comes to hold.
func (b *browser) await(what, condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); b.value(condition) != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("not so: %s (%s)", what, condition)
		}
	}
}

func (b *browser) open(path string, width int) {
	b.t.Helper()
	b.requests = nil
	b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": false})
	b.call("Page.navigate", params{"url": "file://" + path})
	b.await("the page has loaded", fmt.Sprintf("decodeURI(location.pathname) == %q && document.readyState == 'complete'", path))
	b.await("the page fits the window", "document.documentElement.scrollWidth <= innerWidth")
	if len(b.requests) != 1 || b.complaints != nil {
		b.t.Errorf("%s asked for %q and logged %q", path, b.requests, b.complaints)
	}
}

func (b *browser) click(selector string) {
	b.t.Helper()
	var x, y float64
	_, err := fmt.Sscanf(b.value(fmt.Sprintf("(e => { e.scrollIntoView({block: 'nearest'}); const r = e.getClientRects()[0]; return [r.x + r.width/2, r.y + r.height/2] })(document.querySelector(%q))", selector)), "%f,%f", &x, &y)
	check(b.t, err)
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", params{"type": event, "x": x, "y": y, "button": "left", "clickCount": 1})
	}
}

func (b *browser) press(key string) {
	for _, event := range []string{"keyDown", "keyUp"} {
		b.call("Input.dispatchKeyEvent", params{"type": event, "key": key, "windowsVirtualKeyCode": map[string]int{"Tab": 9, "Enter": 13}[key]})
	}
}

// seen is true if the middle of an element is in the window, and nothing covers it.
func seen(selector string) string {
	return fmt.Sprintf("(e => { const r = e?.getClientRects()[0]; return !!r && e.contains(document.elementFromPoint(r.x + r.width/2, r.y + r.height/2)) })(document.querySelector(%q))", selector)
}

func TestInteropBrowser(t *testing.T) {
	const desk, phone = 1280, 360
	const openCard = ".card:has(:target)"
	b, docs := startBrowser(t), openDocs(t, depots)
	answer := aboutDepots(docs, depots, "York,2")
	answer.Answer += strings.Repeat("\n\nThis makes the page long.", 40) + " The end [1]."

	// Scripts are on here, so that one that slipped through would run, or be logged as refused.
	for kind, result := range resultsWith(hostile + strings.Repeat("wide", 60)) {
		for _, width := range []int{desk, phone} {
			b.open(write(t, kind+".html", result, Options{}), width)
			b.await("hostile words are text", "document.body.innerText.includes('<script>alert(1)') && !document.querySelector('script, img, iframe')")
		}
	}

	b.call("Emulation.setScriptExecutionDisabled", params{"value": true})
	for _, width := range []int{desk, phone} {
		b.open(write(t, "ask.html", Answers{answer}, Options{Docs: docs}), width)
		b.press("Tab")
		b.press("Enter")
		b.await("Enter shows the supporting words", seen(openCard+" mark")+" && document.querySelector('mark').innerText == '14'")
		b.await("and the picture", seen(openCard+" figure")+" && document.querySelector('img').naturalWidth > 0")
		b.press("Enter")
		b.await("Enter again leads back", "!document.querySelector('"+openCard+"') && document.activeElement.ariaLabel == 'source 1'")

		const last = ".prose p:last-child .cite"
		b.click(last)
		b.await("a click far down shows the passage", seen(openCard+" mark"))
		b.await("and the page keeps its place", "scrollY > 500")
		b.click(".close:target")
		b.await("Close leads back", seen(last))

		results := resultsWith("The fee is 5%.")
		for kind, link := range map[string]string{"each": "td .cite", "check": ".claim", "check-each": "td a"} {
			b.open(write(t, kind+".html", results[kind], Options{}), width)
			b.click(link)
			b.await(kind+" opens its quotation", seen(openCard+" mark"))
		}

		b.open(write(t, "diff.html", results["diff"], Options{}), width)
		b.press("Tab")
		for _, step := range []string{"1 of 2", "2 of 2", "1 of 2"} {
			b.press("Enter")
			b.await("Enter steps to "+step, seen(":target")+" && document.querySelector('.change:has(:target)').innerText.includes('"+step+"')")
		}
	}

	b.open(write(t, "ask.html", Answers{answer}, Options{Docs: docs}), desk)
	b.click(".prose .cite")
	b.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": "dark"}}})
	b.await("the page is dark", "parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 50")
	b.call("Emulation.setEmulatedMedia", params{"media": "print", "features": []params{{"name": "prefers-color-scheme", "value": "dark"}}})
	b.await("print is dark on light, with every card in its place",
		"parseInt(getComputedStyle(document.body).color.slice(4)) < 50 && [...document.querySelectorAll('.card')].every(c => c.checkVisibility() && getComputedStyle(c).position == 'static')")
}
