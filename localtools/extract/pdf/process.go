package pdf

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"time"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/layout"
)

// ErrEngine is no fault of a document, and so is not [doc.Unreadable].
var ErrEngine = errors.New("cannot start the PDF reader")

var errTooSlow = doc.Unreadable{Reason: "too slow to read: split it, or save it again"}

// A childRequest opens the document whose Size bytes follow it, or else asks for something of the open one.
type childRequest struct {
	Size     int64
	Want     want
	From, To int
	// Part and Pixels are as in [File.Draw].
	Part   layout.Box
	Pixels int
}

// A want is what a request asks for: the pages From up to To, or something of page From.
type want uint8

const (
	arrangedPages want = iota
	greyPage
	colourPart
	placedWords
)

// A childReply answers a request. The first answers none, and says that the engine is up.
type childReply struct {
	PageCount   int
	Bookmarks   []layout.Bookmark
	Attachments []Attachment
	IsXFA       bool
	Pages       []layout.Page
	Image       Image
	Colours     *image.RGBA
	Words       PageWords
	Failure     string
	Spent       bool // the process is not fit for another document
}

// A childProcess is the parent's end of a child that runs [serve].
type childProcess struct {
	command  *exec.Cmd
	input    io.Writer
	requests *gob.Encoder
	replies  *gob.Decoder
	patience time.Duration

	started  chan struct{}
	startErr error
	stopped  bool
}

func startChild(cacheDir string, patience time.Duration) (*childProcess, error) {
	if !canServe.Load() {
		return nil, fmt.Errorf("%w: this program does not call pdf.ServeIfChild", ErrEngine)
	}
	program, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrEngine, err)
	}
	// It parses strangers' files, so it gets none of our environment.
	command := &exec.Cmd{Path: program, Args: []string{childName, cacheDir}, Env: []string{}}
	input, inputErr := command.StdinPipe()
	output, outputErr := command.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, command.Start()); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrEngine, err)
	}
	p := &childProcess{
		command: command, input: input, requests: gob.NewEncoder(input), replies: gob.NewDecoder(output),
		patience: patience, started: make(chan struct{}),
	}
	go func() {
		defer close(p.started)
		var reply childReply
		p.startErr = p.replies.Decode(&reply)
		if reply.Failure != "" {
			p.startErr = errors.New(reply.Failure)
		}
	}()
	return p, nil
}

func (p *childProcess) awaitStart(ctx context.Context) error {
	select {
	case <-p.started:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if p.startErr != nil {
		p.stop()
		return fmt.Errorf("%w: %w", ErrEngine, p.startErr)
	}
	return nil
}

func (p *childProcess) open(ctx context.Context, source *io.SectionReader) (childReply, error) {
	if err := p.awaitStart(ctx); err != nil {
		return childReply{}, err
	}
	return p.ask(ctx, childRequest{Size: source.Size()}, source)
}

func (p *childProcess) pages(ctx context.Context, from, to int) ([]layout.Page, error) {
	reply, err := p.ask(ctx, childRequest{From: from, To: to}, nil)
	return reply.Pages, err
}

func (p *childProcess) ask(ctx context.Context, request childRequest, body io.ReaderAt) (reply childReply, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, p.patience, errTooSlow)
	defer cancel()
	spare := context.AfterFunc(ctx, func() { _ = p.command.Process.Kill() })

	err = p.requests.Encode(request)
	if err == nil && body != nil {
		_, err = io.CopyN(p.input, io.NewSectionReader(body, 0, request.Size), request.Size)
	}
	if err == nil {
		err = p.replies.Decode(&reply)
	}
	switch {
	case !spare() || ctx.Err() != nil:
		p.stop()
		return reply, context.Cause(ctx)
	case err != nil:
		p.stop()
		return reply, doc.Damaged("it crashed the PDF reader")
	case reply.Failure != "":
		if reply.Spent {
			p.stop()
		}
		return reply, doc.Unreadable{Reason: reply.Failure}
	}
	return reply, nil
}

func (p *childProcess) stop() {
	p.stopped = true
	// Neither error says more than that the process is gone.
	_ = p.command.Process.Kill()
	_ = p.command.Wait()
}
