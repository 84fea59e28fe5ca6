package agent

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"docagent/internal/display"
	"docagent/internal/passage"
	"docagent/internal/remedy"
	"docagent/prompts"
)

// Vision is how an agent looks at pictures. Each goes to a model in a request of
// its own, so that it is paid for once, and the main model need not be able to see.
type Vision interface {
	// Blind returns why no picture can be looked at, as far as that is known without a request.
	Blind() error
	// Viewer chooses the model for one picture.
	Viewer(ctx context.Context) (Viewer, error)
}

// A Viewer is a model that is shown pictures. Its limits are its own.
type Viewer struct {
	Model  Model
	Budget *Budget
	Cache  Cache
}

const (
	// maxLooks keeps one question from spending the day's pictures.
	maxLooks = 8
	// leastLookReply is the least room for a reply that is worth a picture's price.
	leastLookReply = 100
	// noPicture is what [prompts.Picture] has a model say if the image is missing or unreadable.
	noPicture = "NO PICTURE"
)

// lookTool is a tool that returns pictures, as the main model has it: it gets words in their place.
type lookTool struct {
	run *run
	Tool
}

func (t lookTool) Definition() Definition {
	definition := t.Tool.Definition()
	definition.Description = "Look at a [picture], figure or scan, if the text lacks the answer."
	return definition
}

func (t lookTool) Call(ctx context.Context, arguments json.RawMessage) (Result, error) {
	var asked struct{ Path, Question string }
	_ = json.Unmarshal(arguments, &asked) // the tool finds any fault in them
	result, err := t.Tool.Call(ctx, arguments)
	if withheld, ok := errors.AsType[*WithheldError](err); ok {
		t.run.pictures.add(look{passage: withheld.Of, err: err})
		return Result{}, err
	} else if err != nil {
		t.run.pictures.refuse(asked.Path, err)
		return Result{}, err
	}
	for _, withheld := range result.Withheld {
		t.run.pictures.add(look{passage: withheld.Of, err: withheld})
	}
	question := cmp.Or(strings.TrimSpace(asked.Question), t.run.question.Text)
	prompt := strings.TrimSpace(fmt.Sprintf(prompts.Picture, prefixWithin(question, maxQueryTokens)))

	seen := Result{Text: result.Text}
	for _, picture := range result.Pictures {
		digest := picture.digest()
		words, err := t.run.look(ctx, picture, prompt, digest+"\x00"+prompt)
		if ctx.Err() != nil {
			return Result{}, ctx.Err()
		}
		p := picture.Of
		p.Text, p.Picture, p.Verbatim = words, true, true
		t.run.pictures.add(look{passage: p, View: View{Arguments: arguments, Digest: digest}, err: err})
		if err != nil {
			// The error's own kind is dropped, as the run goes on without the picture.
			seen.Text += fmt.Sprintf("\nThe picture in %s went unread: %v. Answer without it, and say so.", placesOf(p)[0], err)
		} else {
			seen.Passages = append(seen.Passages, display.Excerpt{Passage: p})
		}
	}
	seen.Text = strings.TrimSpace(seen.Text)
	if len(seen.Passages) == 0 && len(result.Pictures) > 0 {
		return Result{}, errors.New(seen.Text)
	}
	return seen, nil
}

// withScanAdvice points a model that has met unread scans to the tool that reads them, if it has that.
func (t toolbox) withScanAdvice(result Result) Result {
	i := slices.IndexFunc(t.definitions, func(d Definition) bool { return d.Job == Views })
	hasScan := func(p display.Excerpt) bool { return strings.Contains(p.Text, passage.UnreadScan) }
	if i >= 0 && (slices.ContainsFunc(result.Passages, hasScan) || strings.Contains(result.Text, passage.UnreadScan)) {
		result.Text = strings.TrimSpace(result.Text + "\n" + t.definitions[i].Name + " can read a scanned page.")
	}
	return result
}

func (p Picture) digest() string { return fmt.Sprintf("%x", sha256.Sum256(p.Data)) }

// look returns what the vision model says of a picture. A call with the same key is not paid
// for again, though it comes before the first is cached, or the cache is being refreshed.
func (r *run) look(ctx context.Context, picture Picture, prompt, key string) (string, error) {
	reply, _ := r.pictures.replies.LoadOrStore(key, sync.OnceValues(func() (string, error) { return r.lookOnce(ctx, picture, prompt, key) }))
	return reply.(func() (string, error))()
}

func (r *run) lookOnce(ctx context.Context, picture Picture, prompt, key string) (string, error) {
	if err := r.Vision.Blind(); err != nil { // an earlier call of this step may have found that out
		return "", err
	}
	viewer, err := r.Vision.Viewer(ctx)
	if err != nil {
		return "", err
	}
	if words, ok := viewer.Cache.Get(key); ok {
		return string(words), nil
	}
	if r.pictures.sent.Add(1) > maxLooks {
		return "", fmt.Errorf("one question may look at only %d pictures", maxLooks)
	}
	request := Request{Messages: []Message{{Role: RoleUser, Content: prompt, Picture: &picture}}}
	words, err := r.describe(ctx, viewer, request, placesOf(picture.Of)[0])
	if err == nil {
		viewer.Cache.Put(key, []byte(words))
	}
	return words, err
}

// describe gets one whole reply to a request with a picture.
func (r *run) describe(ctx context.Context, viewer Viewer, request Request, name string) (string, error) {
	for shrinks := 0; ; shrinks++ {
		request.MaxTokens = viewer.Budget.replyCap(request, false)
		if viewer.Budget.Limit() < request.Tokens()+leastLookReply {
			return "", remedy.Suggest(fmt.Errorf("a picture takes about %d tokens, of a budget of %d", request.Tokens(), viewer.Budget.Limit()), remedy.RaiseBudget)
		}
		reply, err := viewer.Model.Complete(ctx, request, r.emitAside)
		if reply.Finish != "" {
			r.report(reply, err, reply.Model+" looked at "+name)
		}
		refusal, isTooLarge := errors.AsType[*TooLargeError](err)
		switch {
		case isTooLarge && shrinks < maxShrinks && (refusal.Output || refusal.Limit > 0): // only the reply's cap can shrink
			viewer.Budget.shrink(request, refusal)
		case err != nil:
			return "", err
		case !reply.Complete():
			return "", cutOff(request, reply)
		case reply.Content == "":
			return "", remedy.Suggest(fmt.Errorf("%s gave an empty reply", reply.Model), remedy.NameVisionModel)
		case saysNoPicture(reply.Content):
			return "", remedy.Suggest(fmt.Errorf("%s says that it cannot see the picture", reply.Model), remedy.NameVisionModel)
		default:
			return reply.Content, nil
		}
	}
}

// saysNoPicture allows for markup and an apology. "No picture of a cat is on it" is an answer.
func saysNoPicture(reply string) bool {
	bare := strings.TrimFunc(reply, func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.HasPrefix(bare, noPicture) || strings.HasSuffix(bare, noPicture) || strings.EqualFold(bare, noPicture)
}
