// Package pdf finds the words, the drawings and the fields of a PDF, and draws its
// pages. The work is done by PDFium, compiled to WebAssembly and run in child
// processes. No other package knows of PDFium, or of wazy, which runs it.
package pdf

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"golang.org/x/sync/errgroup"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/layout"
)

const (
	maxPages        = 100_000
	pagesPerRequest = 4
	// pagesWorthSharing repay a second process for opening the file again.
	pagesWorthSharing = 24
	likelyLongBytes   = 300 << 10
	idleTime          = 10 * time.Second
)

// A Reader reads PDFs in child processes, which start when they are needed. The
// engine cannot be interrupted, but a process can be killed.
type Reader struct {
	cacheDir string
	patience time.Duration        // for one request; a whole document gets 20 times as long
	slots    func() chan struct{} // made at its first use, as most runs read no PDF

	mu    sync.Mutex
	idle  []*childProcess
	sleep *time.Timer // gives the memory of the idle ones back
}

// NewReader starts nothing yet. The engine's compiled code is kept under cacheDir, if that is set.
func NewReader(cacheDir string) *Reader {
	return &Reader{
		cacheDir: cacheDir,
		patience: 30 * time.Second,
		slots:    sync.OnceValue(func() chan struct{} { return make(chan struct{}, processLimit()) }),
	}
}

// processLimit is one for each core, as far as memory holds them with their engines full.
func processLimit() int {
	memory, _ := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)() // if it is unknown, one process is safe
	return max(min(runtime.GOMAXPROCS(0), int(memory/maxEngineBytes)-1), 1)
}

// A Document is the pages of a PDF, and what else a viewer shows of it.
type Document struct {
	layout.Document
	Attachments []Attachment
	// IsXFA says that it is a form which Adobe's programs draw in place of the pages.
	IsXFA bool
}

// Pages returns a document's pages, each arranged on its own. Those of a long
// one are shared with every process that comes free.
func (r *Reader) Pages(ctx context.Context, source *io.SectionReader) (*Document, error) {
	first, err := r.acquire(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 20*r.patience, errTooSlow)
	defer cancel()
	if source.Size() > likelyLongBytes {
		r.warmUp()
	}
	opened, err := first.open(ctx, source)
	if err != nil {
		r.release(first)
		return nil, err
	}
	job := pageQueue{pages: make([]layout.Page, opened.PageCount)}
	// Once every page is taken, whoever still waits for a process gives up.
	waiting, stopWaiting := context.WithCancel(ctx)
	defer stopWaiting()
	var others errgroup.Group
	for range min(cap(r.slots())-1, opened.PageCount/pagesWorthSharing) {
		others.Go(func() error {
			process, err := r.acquire(waiting)
			if err != nil {
				return nil // the first process reads it all
			}
			defer r.release(process)
			if process.awaitStart(waiting) != nil {
				return nil
			}
			if _, err := process.open(ctx, source); err != nil {
				return err
			}
			return job.work(ctx, process)
		})
	}
	err = job.work(ctx, first)
	stopWaiting()
	r.release(first)
	laidOut := layout.Document{Pages: job.pages, Bookmarks: opened.Bookmarks}
	return &Document{laidOut, opened.Attachments, opened.IsXFA}, cmp.Or(err, others.Wait())
}

// A pageQueue is one document, whose pages go to whichever process asks next.
type pageQueue struct {
	pages     []layout.Page
	taken     atomic.Int64
	textBytes atomic.Int64
}

func (j *pageQueue) work(ctx context.Context, process *childProcess) error {
	// After a failure, the others have no reason to go on.
	defer j.taken.Add(int64(len(j.pages)))
	for {
		from := int(j.taken.Add(pagesPerRequest)) - pagesPerRequest
		if from >= len(j.pages) {
			return nil
		}
		pages, err := process.pages(ctx, from, min(from+pagesPerRequest, len(j.pages)))
		if err != nil {
			return err
		}
		for i, page := range pages {
			j.pages[from+i] = page
			if j.textBytes.Add(int64(page.TextBytes())) > doc.MaxTextBytes {
				return doc.TooLarge("its text is", doc.MaxTextBytes)
			}
		}
	}
}

func (r *Reader) acquire(ctx context.Context) (*childProcess, error) {
	select {
	case r.slots() <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	return r.take()
}

// warmUp lets a second process start beside the first, rather than after it.
func (r *Reader) warmUp() {
	select {
	case r.slots() <- struct{}{}:
		if process, err := r.take(); err == nil {
			r.release(process)
		}
	default:
	}
}

// take returns a process for the slot that the caller holds.
func (r *Reader) take() (*childProcess, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.idle) > 0 {
		process := r.idle[len(r.idle)-1]
		r.idle = r.idle[:len(r.idle)-1]
		return process, nil
	}
	process, err := startChild(r.cacheDir, r.patience)
	if err != nil {
		<-r.slots()
	}
	return process, err
}

func (r *Reader) release(process *childProcess) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !process.stopped {
		r.idle = append(r.idle, process)
	}
	if r.sleep == nil {
		r.sleep = time.AfterFunc(idleTime, r.StopIdle)
	}
	r.sleep.Reset(idleTime)
	<-r.slots()
}

// StopIdle ends the processes that have no work. Later calls start new ones.
func (r *Reader) StopIdle() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, process := range r.idle {
		process.stop()
	}
	r.idle = nil
}
