package ui

import (
	"fmt"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"
)

// A Progress is one line that says how far a long job has got. It shows only
// on a terminal, and may be updated from any goroutine, as often as is handy.
type Progress struct {
	out *Stream

	mu    sync.Mutex
	shown time.Time // zero while the line is clear
}

// NewProgress returns a line on out, with nothing on it yet.
func NewProgress(out *Stream) *Progress { return &Progress{out: out} }

// Update replaces the line, unless it has only just been drawn.
func (p *Progress) Update(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.out.TTY || time.Since(p.shown) < frameInterval || isDumb() {
		return
	}
	p.shown = time.Now()
	width, _ := p.out.Size()
	// The cursor goes back to the left, where a prompt or a form expects it.
	p.out.Printf("%s%s\r", ansi.EraseEntireLine, p.out.Paint(OneLine(fmt.Sprintf(format, args...), width-1), color.Faint))
}

// Clear erases the line. Call it before printing anything else.
func (p *Progress) Clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.shown.IsZero() {
		p.shown = time.Time{}
		p.out.Printf("\r%s", ansi.EraseEntireLine)
	}
}
