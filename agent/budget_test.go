package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func longTools() []Tool {
	return []Tool{
		reader(SearchTool, Result{Passages: []Passage{document("opening.md", 250)}}),
		reader("old", Result{Passages: []Passage{document("old.md", 300)}}),
		reader("new", Result{Passages: []Passage{document("new.md", 200)}}),
	}
}

func TestOldResultsShrinkFirst(t *testing.T) {
	r := newRig(t, longTools(), calling("old", "{}"), calling("new", "{}"), saying("ok"))
	r.expect(t, Answered, 3)
	contains(t, r.sent(3), "line 200 of the document new.md", "For more, read opening.md with start_line", "What is it?")
}

func TestLinesCutAwayCannotBeCited(t *testing.T) {
	r := newRig(t, longTools(), calling("old", "{}"), saying("So [old.md:300]."))
	r.Budget = NewBudget(1500, 0)
	r.expect(t, UnverifiedCitation, 3)
}

func TestBudgetLearns(t *testing.T) {
	for name, test := range map[string]struct {
		set, want int
		first     any
	}{
		"headers raise it":        {0, highestLimit, Reply{Calls: calling("old", "{}").Calls, TokenLimit: 250_000}},
		"but not past the user's": {3000, 3000, Reply{Calls: calling("old", "{}").Calls, TokenLimit: 250_000}},
		"headers lower it":        {0, 6000, Reply{Calls: calling("old", "{}").Calls, TokenLimit: 6000}},
		"a refusal lowers it":     {0, 3000, &TooLargeError{Limit: 3000, Requested: 5000}},
	} {
		r := newRig(t, longTools(), test.first, saying("ok"))
		r.Budget = NewBudget(test.set, 0)
		if _, err := r.ask(t.Context(), Question{Text: "?"}); err != nil || r.Budget.Limit() != test.want {
			t.Errorf("%s: limit %d, error %v", name, r.Budget.Limit(), err)
		}
	}
}

func TestServerThatCountsMoreThanWeDo(t *testing.T) {
	r := newRig(t, longTools(), nil)
	r.Model = modelFunc(func(_ context.Context, request Request) (Reply, error) {
		if size := 2*request.Tokens() + request.MaxTokens; size > 8000 {
			return Reply{}, &TooLargeError{Limit: 8000, Requested: size}
		}
		return saying("ok"), nil
	})
	r.expect(t, Answered, 1)
}

func TestOutputLimit(t *testing.T) {
	r := newRig(t, docTools, &TooLargeError{Limit: 1000, Output: true}, saying("ok"))
	r.expect(t, Answered, 1)
	if got := r.requests[1].MaxTokens; got != 1000 {
		t.Errorf("cap %d", got)
	}
}

func TestEndlessRefusalsEnd(t *testing.T) {
	newRig(t, docTools, &TooLargeError{Reason: "too large"}).expect(t, Unavailable, 0)
}

func TestDroppedPromptIsAskedAgain(t *testing.T) {
	for _, read := range []int{2048, 1100} { // cut to the context, or short of whole messages
		r := newRig(t, longTools(), nil)
		r.Model = modelFunc(func(_ context.Context, request Request) (Reply, error) {
			if request.Tokens() > 2048 {
				return Reply{Content: "half", Usage: Usage{PromptTokens: read}}, nil
			}
			return Reply{Content: "whole", Usage: Usage{PromptTokens: request.Tokens()}}, nil
		})
		if outcome := r.expect(t, Answered, 2); outcome.Answer != "whole" || r.Budget.Limit() != 2048 {
			t.Errorf("read %d: answer %q, limit %d", read, outcome.Answer, r.Budget.Limit())
		}
	}
}

func TestNoRoomNamesTheWayOut(t *testing.T) {
	many := func(n int, description string) (tools []Tool) {
		for i := range n {
			tools = append(tools, fakeTool{definition: Definition{Name: fmt.Sprint("t", i), Description: description}})
		}
		return tools
	}
	for _, test := range []struct {
		tools          []Tool
		question, want string
	}{
		{many(129, ""), "?", "--tools"},
		{many(40, strings.Repeat("word ", 200)), "?", "--tools"},
		{nil, strings.Repeat("word ", 9000), "--budget"},
	} {
		_, err := newRig(t, test.tools, nil).ask(t.Context(), Question{Text: test.question})
		if !errors.Is(err, ErrNoRoom) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}

func TestSplitLosesNothing(t *testing.T) {
	whole := Passage{Path: "a", StartLine: 5, EndLine: 9, Offset: 7, Text: strings.Repeat("é字 ", 300) + "\n\nshort\n" + strings.Repeat("word ", 400) + "\nend"}
	lines := strings.Split(whole.Text, "\n")
	for tokens := 60; tokens < passageTokens(whole)-20; tokens += 7 {
		start, rest := split(whole, tokens)
		offset := rest.Offset
		if rest.StartLine == whole.StartLine {
			offset -= whole.Offset
		}
		remainder := strings.Join(lines[rest.StartLine-whole.StartLine:], "\n")[offset:]
		if joined := start.Text + remainder; joined != whole.Text && start.Text+"\n"+remainder != whole.Text {
			t.Fatalf("%d tokens: the parts do not add up", tokens)
		}
		if !utf8.ValidString(start.Text) || passageTokens(start) > tokens+2 || start.EndLine != start.StartLine+strings.Count(start.Text, "\n") {
			t.Fatalf("%d tokens: start takes %d, and ends at line %d", tokens, passageTokens(start), start.EndLine)
		}
	}
}

// Ollama drops whole messages, the oldest first, until the rest fits.
func TestDroppedQuestionIsNoticed(t *testing.T) {
	const window = 4096
	r := newRig(t, longTools(), nil)
	r.Model = modelFunc(func(_ context.Context, request Request) (Reply, error) {
		reply := saying("whole")
		if len(request.Messages) == 2 {
			reply = calling("new", "{}")
		}
		for ; request.Tokens() > window; reply.Content = "half" {
			request.Messages = append([]Message{request.Messages[0]}, request.Messages[2:]...)
		}
		reply.Usage.PromptTokens = request.Tokens()
		return reply, nil
	})
	if outcome := r.expect(t, Answered, 3); outcome.Answer != "whole" || r.Budget.Limit() != window {
		t.Errorf("answer %q, limit %d", outcome.Answer, r.Budget.Limit())
	}
}

func TestHonestRoundCountIsBelieved(t *testing.T) {
	r := newRig(t, nil, nil)
	r.Model = modelFunc(func(_ context.Context, request Request) (Reply, error) {
		return Reply{Content: "ok", Usage: Usage{PromptTokens: request.Tokens() * 9 / 10}}, nil
	})
	for words := 3000; words > 0; words-- {
		if outcome, _ := r.ask(t.Context(), Question{Text: strings.Repeat("ab", words*2)}); outcome.Iterations != 1 {
			t.Fatalf("%+v", outcome)
		}
	}
}

// A tokenizer that was not made for the language fills its context long before our estimate does.
func TestFullContextIsNoticedBelowOurEstimate(t *testing.T) {
	r := newRig(t, longTools(), nil)
	r.Model = modelFunc(func(_ context.Context, request Request) (Reply, error) {
		read := min(2*request.Tokens(), 4096)
		return Reply{Content: fmt.Sprint(read < 4096), Usage: Usage{PromptTokens: read}}, nil
	})
	if outcome := r.expect(t, Answered, 2); outcome.Answer != "true" {
		t.Error("the answer to a cut prompt was accepted")
	}
}
