package localtools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"docagent/agent"
	"docagent/internal/lang"
	"docagent/internal/llm"
	"docagent/internal/llm/llmtest"
	"docagent/internal/mask"
	"docagent/localtools/meaning"
	"docagent/localtools/rank"
)

type (
	embedRequest = llmtest.EmbeddingsRequest
	embedReply   = llmtest.EmbeddingsReply
)

var thesaurus = llmtest.Thesaurus{"boss chief executive", "suing lawsuit litigation", "holiday vacation leave", "broken failure fault"}

// An office is a folder, a cache and an embeddings server, which last from one run to the next.
type office struct {
	t          *testing.T
	dir, cache string
	server     *llmtest.EmbeddingsServer
	respond    func(embedRequest) embedReply
	model      string
	config     meaning.Config
	mask       mask.Masker
}

func newOffice(t *testing.T) *office {
	o := &office{t: t, dir: t.TempDir(), cache: t.TempDir(), respond: thesaurus.Respond, model: "words"}
	o.server = llmtest.NewEmbeddingsServer(func(request embedRequest) embedReply { return o.respond(request) })
	t.Cleanup(o.server.Close)
	o.write("people.md", "# People\nIngrid Olsen became chief executive in May.\n")
	o.write("legal.md", "# Legal\nA supplier has filed a lawsuit.\n\n| Court | Sum |\n|---|---|\n| Oslo | 12 |\n")
	o.write("staff.md", "# Staff\nVacation lasts five weeks.\n")
	return o
}

func (o *office) write(name, text string) {
	if err := os.WriteFile(filepath.Join(o.dir, name), []byte(text), 0o600); err != nil {
		o.t.Fatal(err)
	}
}

func (o *office) writeNotes(count int) {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "# Desk %d\n%s\n", i, strings.Repeat("Paper and ink. ", 20))
	}
	o.write("notes.md", text.String())
}

// open starts a run.
func (o *office) open() *Docs {
	docs, err := Open(o.dir, Options{CacheDir: o.cache, Mask: o.mask})
	if err != nil {
		o.t.Fatal(err)
	}
	o.config.Server = llm.NewEmbedder(llm.Config{BaseURL: o.server.URL, Model: o.model})
	docs.SearchByMeaning(o.config)
	o.t.Cleanup(func() { docs.Close() })
	return docs
}

func (o *office) search(text string) (rank.Found, error) {
	return o.open().Search(o.t.Context(), rank.Query{Text: text, Limit: 5})
}

func (o *office) expectFirst(docs *Docs, query rank.Query, want string) {
	o.t.Helper()
	query.Limit = 5
	found, err := docs.Search(o.t.Context(), query)
	if err != nil || len(found.Hits) == 0 || found.Hits[0].Path != want {
		o.t.Fatalf("%q: got %+v, %v; want %s first", query.Text, found.Hits, err, want)
	}
}

func (o *office) expect(text, want string) {
	o.t.Helper()
	o.expectFirst(o.open(), rank.Query{Text: text}, want)
}

// sent returns the texts that have gone to the server since the last call.
func (o *office) sent() string {
	var texts []string
	for _, request := range o.server.TakeRequests() {
		texts = append(texts, request.Input...)
	}
	return strings.Join(texts, "\n")
}

func TestMeaningFindsOtherWords(t *testing.T) {
	o := newOffice(t)
	o.write("audit.md", "# Audit\nAnyone may read the auditor's report.\n")
	o.expect("Who is the boss?", "people.md")
	o.expect("Is anyone suing them?", "legal.md")
	o.expectFirst(o.open(), rank.Query{Text: "and his age?", Earlier: []string{"Who is the boss?"}}, "people.md")

	found, _ := o.search("Who is the boss? How long is my holiday?")
	if len(found.Hits) < 2 || found.Hits[0].Path != "people.md" || found.Hits[1].Path != "staff.md" {
		t.Errorf("two questions in one found %+v", found.Hits)
	}
	o.sent()
	found, err := o.open().Search(t.Context(), rank.Query{Text: "boss", Exact: true, Limit: 5})
	if sent := o.sent(); err != nil || len(found.Hits) > 0 || sent != "" {
		t.Errorf("an exact search found %+v, %v, and sent %q", found.Hits, err, sent)
	}
}

func TestNamesAndCodesStillWinOnWords(t *testing.T) {
	o := newOffice(t)
	o.write("942.md", "ORA-00942 is raised if a table is missing.\n")
	o.write("943.md", "ORA-00943 is a failure: something is broken.\n")
	o.write("berg.md", "Berg works in the post room.\n")
	o.expect("broken with fault ORA-00942", "942.md")
	o.expect("Is Berg a boss?", "berg.md")
	o.write("others.md", "Contractors get four days.\n")
	o.expectFirst(o.open(), rank.Query{Text: "and contractors?", Earlier: []string{"How long is my holiday?"}}, "others.md")
}

func TestABareCodeGoesByWordsAlone(t *testing.T) {
	o := newOffice(t)
	o.write("943.md", "A-943 is raised if a table is missing.\n")
	for text, wantsMeaning := range map[string]bool{"B-942": false, "max_raise v2.1": false, "boss 2024": true, "2024年的老板是谁": true} {
		found, err := o.search(text)
		if isSent := o.sent() != ""; err != nil || found.LacksMeaning || isSent != wantsMeaning {
			t.Errorf("%q: sent: %t; found %+v, %v", text, isSent, found, err)
		}
	}
}

func TestTheModelIsToldHowASearchWent(t *testing.T) {
	o := newOffice(t)
	o.writeNotes(100)
	expectNote := func(question, note string, want bool) {
		t.Helper()
		for _, openingBytes := range []int{0, 6000} {
			arguments, _ := json.Marshal(agent.OpeningSearch{Query: question, OpeningBytes: openingBytes})
			result, err := o.open().searchTool(t.Context()).Call(t.Context(), arguments)
			if err != nil || strings.Contains(result.Text, note) != want {
				t.Errorf("%q, with an opening of %d bytes: %q, %v", question, openingBytes, result.Text, err)
			}
		}
	}
	expectNote("boss", "only the nearest in meaning", true)
	expectNote("boss Olsen", "meaning", false)
	o.server.Close()
	expectNote("boss", "only words were matched", true)
}

func TestExcerptsOfAHitThatSharesNoWord(t *testing.T) {
	o := newOffice(t)
	o.writeNotes(100)
	filler := strings.Repeat("The year went much as planned. Sales of paper held up well.\n\n", 8)
	o.write("people.md", "# People\n"+filler+"Since the end of that long spring, Ingrid Olsen has been chief executive of the whole group.\n\n"+filler)
	o.write("canteen.md", "# Canteen\nThe canteen has new chairs.\n")
	docs := o.open()
	for _, question := range []string{"Who is the boss?", "Who is the new boss of the canteen?"} {
		arguments, _ := json.Marshal(agent.OpeningSearch{Query: question, OpeningBytes: 6000})
		result, err := docs.searchTool(t.Context()).Call(agent.WithHints(t.Context(), agent.Hints{SearchBytes: 2400}), arguments)
		if err != nil || !strings.Contains(result.String(), "Ingrid Olsen") {
			t.Errorf("%q opens with %v:\n%s", question, err, result)
		}
	}
	evidence, _ := docs.EvidenceFor(t.Context(), "The boss is a woman.", func(string) {})
	matches, err := evidence.Find(t.Context(), agent.Claim{Text: "The boss is a woman."})
	if err != nil {
		t.Fatal(err)
	}
	if shown := fmt.Sprint(matches(1500)); !strings.Contains(shown, "Ingrid Olsen") {
		t.Errorf("the evidence is %v", shown)
	}
}

func TestMeaningKeepsToTheScope(t *testing.T) {
	o := newOffice(t)
	o.write("2020-01-05 minutes.md", "Ola Berg is our chief executive.\n")
	o.write("2024-03-01 minutes.md", "The chief thanked all for the cake, and for the vacation.\n")
	period, _ := lang.ParsePeriod("2024", "")
	for _, query := range []rank.Query{{Period: period}, {In: "2024-03-01 minutes.md"}} {
		query.Text, query.Limit = "boss", 5
		found, err := o.open().Search(t.Context(), query)
		if err != nil || len(found.Hits) != 1 || !strings.HasPrefix(found.Hits[0].Path, "2024") {
			t.Errorf("%+v found %+v, %v", query, found.Hits, err)
		}
		if sent := o.sent(); strings.Contains(sent, "executive") {
			t.Errorf("%+v sent what is out of its scope: %s", query, sent)
		}
	}
}

func TestOnlyNewTextIsEmbedded(t *testing.T) {
	o := newOffice(t)
	o.write("twice.md", "# Staff\nVacation lasts five weeks.\n")
	o.expect("boss", "people.md")
	if sent := o.sent(); strings.Count(sent, "five weeks") != 1 || !strings.Contains(sent, "Oslo") {
		t.Errorf("the first search sent %s", sent)
	}

	moved := o.dir + "-moved"
	if err := errors.Join(os.Rename(filepath.Join(o.dir, "people.md"), filepath.Join(o.dir, "board.md")), os.Rename(o.dir, moved)); err != nil {
		t.Fatal(err)
	}
	o.dir = moved
	o.write("staff.md", "# Parking\nBicycles go behind the shed.\n\n# Staff\nVacation lasts five weeks.\n")
	o.expect("boss", "board.md")
	if sent := o.sent(); !strings.Contains(sent, "Bicycles") || strings.Contains(sent, "Olsen") || strings.Contains(sent, "five weeks") || strings.Contains(sent, "Oslo") {
		t.Errorf("after a move and an edit, it sent %s", sent)
	}
}

func TestAnotherModelHasVectorsOfItsOwn(t *testing.T) {
	o := newOffice(t)
	o.expect("boss", "people.md")
	o.respond = func(request embedRequest) embedReply {
		reply := thesaurus.Respond(request)
		for _, vector := range reply.Vectors {
			slices.Reverse(vector)
		}
		return reply
	}
	for _, o.model = range []string{"words", "nomic-embed-text"} { // the first goes by the old one's name
		o.sent()
		o.expect("boss", "people.md")
		if sent := o.sent(); !strings.Contains(sent, "Olsen") {
			t.Errorf("%s was sent only %s", o.model, sent)
		} else if o.model != "words" && (!strings.Contains(sent, "search_query: boss") || !strings.Contains(sent, "search_document: # People")) {
			t.Errorf("%s did not get its prefixes: %s", o.model, sent)
		}
	}
}

func TestAnInterruptedEmbeddingCarriesOn(t *testing.T) {
	o := newOffice(t)
	o.writeNotes(100)
	ctx, cancel := context.WithCancel(t.Context())
	var done, totals []int
	o.config.Progress = func(n, total int) {
		done, totals = append(done, n), append(totals, total)
		if n > 0 {
			cancel()
		}
	}
	if _, err := o.open().Search(ctx, rank.Query{Text: "boss", Limit: 1}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	o.expect("boss", "people.md")
	if left := totals[len(totals)-1]; done[1] == 0 || left != totals[0]-done[1] {
		t.Errorf("%d of %d were done, and then %d were left", done[1], totals[0], left)
	}
}

func TestALongPassageIsEmbeddedToItsEnd(t *testing.T) {
	const mostBytes = 600
	isLong := func(text string) bool { return len(text) > mostBytes }
	for name, respond := range map[string]func(embedRequest) embedReply{
		"cut in silence": func(request embedRequest) embedReply {
			for i, text := range request.Input {
				request.Input[i] = text[:min(len(text), mostBytes)]
			}
			return thesaurus.Respond(request)
		},
		"refused by llama.cpp": func(request embedRequest) embedReply {
			if slices.ContainsFunc(request.Input, isLong) {
				return embedReply{Status: http.StatusInternalServerError, Message: "input is too large to process. increase the physical batch size"}
			}
			return thesaurus.Respond(request)
		},
		"refused for the batch, or for some words": func(request embedRequest) embedReply {
			if len(request.Input) > 2 || slices.ContainsFunc(request.Input, func(text string) bool { return len(text) > 200 && strings.Contains(text, "planned") }) {
				return embedReply{Status: http.StatusBadRequest, Message: "Too many tokens"}
			}
			return thesaurus.Respond(request)
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOffice(t)
			o.respond = respond
			o.write("people.md", strings.Repeat("The year went as planned. ", 55)+"Olsen is chief executive.\n")
			o.write("near.md", "Vacation, leave and a holiday with a lawsuit, a failure and a fault, and more leave and vacation, for an executive.\n")
			found, err := o.search("boss")
			if err != nil || !slices.ContainsFunc(found.Hits, func(hit rank.Hit) bool { return hit.Path == "people.md" && hit.Score > found.Hits[0].Score/2 }) {
				t.Errorf("found %+v, %v", found.Hits, err)
			}
		})
	}
}

func TestOnlyMaskedTextIsEmbedded(t *testing.T) {
	const token, ownKey = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8", "our-own-key-4417"
	for _, showsSecrets := range []bool{false, true} {
		o := newOffice(t)
		o.mask = mask.Masker{Known: []string{ownKey}, KeysOnly: showsSecrets}
		o.write("app.yaml", "password: swordfish\nnote: "+ownKey+"\n")
		o.write("credentials", "door = opensesame\n")
		o.write("logins.csv", "user,password\n"+strings.Repeat("ann,Tr0ub4dor\n", 400))
		o.expect("boss", "people.md")
		if _, err := o.search("Did the boss use " + token + " or " + ownKey + "?"); err != nil {
			t.Fatal(err)
		}
		sent := o.sent()
		for _, secret := range []string{token, ownKey, "swordfish", "opensesame", "Tr0ub4dor"} {
			if strings.Contains(sent, secret) {
				t.Errorf("showing secrets: %t; %s was sent", showsSecrets, secret)
			}
		}
		if showsSecrets {
			o.expect("swordfish", "app.yaml")
		}
	}
}

func TestAServerThatIsDownLeavesTheWords(t *testing.T) {
	for name, fail := range map[string]func(*office){
		"gone": func(o *office) { o.server.Close() },
		"failing": func(o *office) {
			o.respond = func(embedRequest) embedReply { return embedReply{Status: http.StatusServiceUnavailable} }
		},
	} {
		o := newOffice(t)
		fail(o)
		var reasons []error
		o.config.WordsAlone = func(reason error) { reasons = append(reasons, reason) }
		docs := o.open()
		for range 3 {
			o.expectFirst(docs, rank.Query{Text: "vacation"}, "staff.md")
		}
		if requests := len(o.server.TakeRequests()); len(reasons) != 1 || requests > 2 {
			t.Errorf("%s: %d requests, and the warnings %v", name, requests, reasons)
		}
	}
}

func TestWrongVectorsAreAnErrorAndAreNotKept(t *testing.T) {
	for want, spoil := range map[string]func([][]float32) [][]float32{
		"wrong number":    func(vectors [][]float32) [][]float32 { return vectors[1:] },
		"different sizes": func(vectors [][]float32) [][]float32 { return append(vectors[1:], []float32{1}) },
		"an empty vector": func(vectors [][]float32) [][]float32 { return make([][]float32, len(vectors)) },
		"wrong size":      func(vectors [][]float32) [][]float32 { return slices.Repeat([][]float32{{1, 2}}, len(vectors)) },
	} {
		o := newOffice(t)
		for _, spoiled := range []string{"Olsen", "boss"} { // the passages, and later the question
			o.respond = func(request embedRequest) embedReply {
				reply := thesaurus.Respond(request)
				if strings.Contains(fmt.Sprint(request.Input), spoiled) {
					reply.Vectors = spoil(reply.Vectors)
				}
				return reply
			}
			if _, err := o.search("boss"); err == nil || !strings.Contains(err.Error(), want) || agent.StopOf(err) != agent.Unavailable {
				t.Errorf("got %v, want an error that says %q", err, want)
			}
			o.respond = thesaurus.Respond
			o.expect("boss", "people.md")
		}
	}
}

func TestALargeUploadNeedsAYes(t *testing.T) {
	o := newOffice(t)
	answer, asked := meaning.ErrDeclined, 0
	o.config.FreeBytes = 200_000
	o.config.Approve = func(_ context.Context, passages int, bytes int64) error {
		asked++
		if passages != 1000 || bytes < 300_000 {
			t.Errorf("asked about %d passages of %d bytes", passages, bytes)
		}
		return answer
	}
	o.expect("boss", "people.md") // a small one needs none
	o.writeNotes(1000)
	o.expect("vacation", "staff.md")
	if asked != 1 || strings.Contains(o.sent(), "Desk") {
		t.Errorf("asked %d times, and sent the text in spite of a no", asked)
	}
	answer = nil
	o.expect("boss", "people.md")
	o.expect("boss", "people.md")
	if asked != 2 {
		t.Errorf("asked %d times", asked)
	}
}

func TestSmallUploadsAddUp(t *testing.T) {
	o := newOffice(t)
	o.config.FreeBytes = 60
	var told []int
	o.config.Approve = func(_ context.Context, passages int, _ int64) error {
		told = append(told, passages)
		return nil
	}
	docs := o.open()
	for _, path := range []string{"people.md", "staff.md"} {
		o.expectFirst(docs, rank.Query{Text: "boss on holiday", In: path}, path)
	}
	if !slices.Equal(told, []int{2}) {
		t.Errorf("asked about %v passages, want once about both", told)
	}
}

func TestSearchesAtOncePayOnce(t *testing.T) {
	o := newOffice(t)
	o.writeNotes(100)
	var running sync.WaitGroup
	for range 4 {
		docs := o.open()
		running.Go(func() {
			if found, err := docs.Search(t.Context(), rank.Query{Text: "boss", Limit: 1}); err != nil || len(found.Hits) != 1 {
				t.Errorf("found %+v, %v", found.Hits, err)
			}
		})
	}
	running.Wait()
	if times := strings.Count(o.sent(), "Olsen"); times != 1 {
		t.Errorf("a passage was sent %d times", times)
	}
}

func TestAServerAnswersByWordsWhileItEmbeds(t *testing.T) {
	o := newOffice(t)
	release := make(chan struct{})
	o.respond = func(request embedRequest) embedReply {
		if strings.Contains(fmt.Sprint(request.Input), "Olsen") {
			<-release
		}
		return thesaurus.Respond(request)
	}
	o.config.Wait = 200 * time.Millisecond
	docs := o.open()
	o.expectFirst(docs, rank.Query{Text: "vacation"}, "staff.md")
	close(release)
	for ; t.Context().Err() == nil; time.Sleep(10 * time.Millisecond) {
		found, err := docs.Search(t.Context(), rank.Query{Text: "boss", Limit: 1})
		if err != nil {
			t.Fatal(err)
		}
		if len(found.Hits) > 0 {
			return
		}
	}
}

func TestVectorsAreMadeAgainWhereTheyCannotBeRead(t *testing.T) {
	o := newOffice(t)
	o.expect("boss", "people.md")
	files, _ := filepath.Glob(filepath.Join(o.cache, "vectors", "*.db"))
	if len(files) != 1 || os.WriteFile(files[0], []byte(strings.Repeat("not a database ", 100)), 0o600) != nil {
		t.Fatal(files)
	}
	o.expect("boss", "people.md")
	o.sent()
	o.expect("boss", "people.md")
	if strings.Contains(o.sent(), "Olsen") {
		t.Error("the damaged file was not replaced")
	}
	o.cache = ""
	o.expect("boss", "people.md")
}
