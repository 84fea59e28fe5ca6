package ui

import (
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// frameInterval lets the pieces of a fast stream share one drawing.
const frameInterval = 30 * time.Millisecond

// A LiveAnswer shows an answer while it is being written. The preview holds as
// much of its end as fits the screen and never scrolls, so all of it can be
// erased again. Where there is no screen of our own there is no preview.
//
// From a Write until the next Discard, nothing else may print to the
// terminal. Afterwards it is ready for another answer.
type LiveAnswer struct {
	out      *Stream
	previews bool

	mu      sync.Mutex
	text    strings.Builder
	area    region
	pending bool   // a drawing is scheduled
	unmute  func() // nil unless a preview is under way
}

// NewLiveAnswer returns an empty preview on out.
func NewLiveAnswer(out *Stream) *LiveAnswer {
	previews := out.TTY && !isDumb() && ownsScreen(out.File)
	return &LiveAnswer{out: out, previews: previews, area: region{out: out}}
}

// Write adds Markdown to the preview.
func (l *LiveAnswer) Write(delta string) {
	if !l.previews || delta == "" {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text.WriteString(delta)
	if l.unmute == nil {
		l.unmute = muteEcho(l.out.File)
		l.draw()
	} else if !l.pending {
		l.pending = true
		time.AfterFunc(frameInterval, l.drawPending)
	}
}

func (l *LiveAnswer) drawPending() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.pending {
		l.pending = false
		l.draw()
	}
}

func (l *LiveAnswer) draw() {
	width, height := l.out.Size()
	room := max(height-1, 1)
	lines := renderMarkdown(l.out, l.text.String(), width-1)
	var rows []string
	for _, line := range lines[max(len(lines)-room, 0):] {
		if ansi.StringWidth(line) < width {
			rows = append(rows, line)
		} else {
			rows = append(rows, cut(line, width-1)...)
		}
	}
	l.area.draw("", frame{rows: rows[max(len(rows)-room, 0):]})
}

// Discard erases the preview. The finished answer, which may differ from what
// was streamed, is then printed through [Markdown].
func (l *LiveAnswer) Discard() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.unmute == nil {
		return
	}
	l.area.draw("", frame{})
	l.unmute()
	l.unmute, l.pending = nil, false
	l.text.Reset()
}
