package extract

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"docagent/localtools/extract/layout"
)

const (
	maxPDFProcesses = 4
	maxPDFPages     = 100_000
	pagesPerRequest = 4
	// pagesWorthSharing repay a second process for opening the file again.
	pagesWorthSharing = 24
	likelyLongBytes   = 300 << 10
	pdfIdleTime       = 10 * time.Second
)

// A pdfPool reads PDFs in child processes, which start when they are needed. The
// engine cannot be interrupted, but a process can be killed.
type pdfPool struct {
	cacheDir string
	patience time.Duration // for one request; a whole document gets 20 times as long
	slots    chan struct{}

	mu    sync.Mutex
	idle  []*pdfProcess
	sleep *time.Timer // gives the memory of the idle ones back
}

func newPDFPool(cacheDir string) *pdfPool {
	return &pdfPool{
		cacheDir: cacheDir,
		patience: 30 * time.Second,
		slots:    make(chan struct{}, min(runtime.GOMAXPROCS(0), maxPDFProcesses)),
	}
}

// readPages shares a long document's pages with every process that comes free.
func (p *pdfPool) readPages(ctx context.Context, source *io.SectionReader) (*layout.Document, error) {
	first, err := p.acquire(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 20*p.patience, errTooSlow)
	defer cancel()
	if source.Size() > likelyLongBytes {
		p.warmUp()
	}
	opened, err := first.open(ctx, source)
	if err != nil {
		p.release(first)
		return nil, err
	}
	job := pdfJob{pages: make([]layout.Page, opened.PageCount)}
	// Once every page is taken, whoever still waits for a process gives up.
	waiting, stopWaiting := context.WithCancel(ctx)
	defer stopWaiting()
	var others errgroup.Group
	for range min(cap(p.slots)-1, opened.PageCount/pagesWorthSharing) {
		others.Go(func() error {
			process, err := p.acquire(waiting)
			if err != nil {
				return nil // the first process reads it all
			}
			defer p.release(process)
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
	p.release(first)
	return &layout.Document{Pages: job.pages, Bookmarks: opened.Bookmarks}, cmp.Or(err, others.Wait())
}

// A pdfJob is one document, whose pages go to whichever process asks next.
type pdfJob struct {
	pages     []layout.Page
	taken     atomic.Int64
	textBytes atomic.Int64
}

func (j *pdfJob) work(ctx context.Context, process *pdfProcess) error {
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
			if j.textBytes.Add(int64(page.TextBytes())) > maxTextBytes {
				return tooLarge("its text is", maxTextBytes)
			}
		}
	}
}

func (p *pdfPool) acquire(ctx context.Context) (*pdfProcess, error) {
	select {
	case p.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	return p.take()
}

// warmUp lets a second process start beside the first, rather than after it.
func (p *pdfPool) warmUp() {
	select {
	case p.slots <- struct{}{}:
		if process, err := p.take(); err == nil {
			p.release(process)
		}
	default:
	}
}

// take returns a process for the slot that the caller holds.
func (p *pdfPool) take() (*pdfProcess, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) > 0 {
		process := p.idle[len(p.idle)-1]
		p.idle = p.idle[:len(p.idle)-1]
		return process, nil
	}
	process, err := startPDFProcess(p.cacheDir, p.patience)
	if err != nil {
		<-p.slots
	}
	return process, err
}

func (p *pdfPool) release(process *pdfProcess) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !process.stopped {
		p.idle = append(p.idle, process)
	}
	if p.sleep == nil {
		p.sleep = time.AfterFunc(pdfIdleTime, p.stopIdle)
	}
	p.sleep.Reset(pdfIdleTime)
	<-p.slots
}

func (p *pdfPool) stopIdle() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, process := range p.idle {
		process.stop()
	}
	p.idle = nil
}
