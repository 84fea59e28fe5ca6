package index

import (
	"context"
	"iter"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"

	"docagent/internal/format"
	"docagent/localtools/extract/doc"
	"docagent/localtools/terms"
)

const (
	// textReaders are enough to keep SQLite's single writer busy.
	textReaders = 8
	// These bound how far reading runs ahead of writing, and so its memory. It
	// goes far enough to keep the cores busy while the writer commits.
	bytesAhead                              = 3 << 20
	leastDocumentsAhead, mostDocumentsAhead = 32, 512
	passagesAhead                           = 256
)

// An incoming document streams from its file to the index.
type incoming struct {
	document
	// passages carries those that the index does not have as they are.
	passages chan *analyzed
	// These are set before passages is closed.
	count         int // of all its passages
	err           error
	hadSecret     bool
	lacks         unreadParts
	packedLeftOut []byte
}

type analyzed struct {
	Record
	digest                  digest
	settingTerms, bodyTerms string
}

// readersFor adds a reader for each PDF. That only waits for one of the processes, which have their own bound on memory.
func readersFor(documents []document, cores int) int {
	readers := textReaders
	for i := 0; i < len(documents) && readers < cores; i++ {
		if format.Named(documents[i].file.Path) == format.PDF {
			readers++
		}
	}
	return min(readers, cores, len(documents))
}

// readAhead yields documents in order, while reading and analyzing several at once.
func readAhead(ctx context.Context, config Config, documents []document) iter.Seq[*incoming] {
	return func(yield func(*incoming) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		room := semaphore.NewWeighted(bytesAhead)
		shareOf := func(d document) int64 { return min(d.file.Size, bytesAhead/leastDocumentsAhead) }
		unread, unwritten := make(chan *incoming, mostDocumentsAhead), make(chan *incoming, mostDocumentsAhead)
		running.Go(func() {
			defer close(unread)
			defer close(unwritten)
			for _, d := range documents {
				document := &incoming{document: d, passages: make(chan *analyzed, passagesAhead)}
				if room.Acquire(ctx, shareOf(d)) != nil || !send(ctx, unread, document) || !send(ctx, unwritten, document) {
					return
				}
			}
		})
		for range readersFor(documents, runtime.GOMAXPROCS(0)) {
			running.Go(func() {
				analyzer := terms.NewAnalyzer()
				for document := range unread {
					document.err = document.read(ctx, config, analyzer)
					close(document.passages)
					runtime.Gosched() // the writer sets the pace, so it should not wait for a core
				}
			})
		}
		for document := range unwritten {
			if !yield(document) {
				return
			}
			room.Release(shareOf(document.document))
		}
	}
}

func (d *incoming) read(ctx context.Context, config Config, analyzer *terms.Analyzer) error {
	if d.file.Skipped != "" {
		return doc.Unreadable{Reason: d.file.Skipped}
	}
	var digester digester
	for p, err := range split(d.file.Path, d.notingLeftOut(d.notingMasked(d.lacks.noting(config.Lines(ctx, d.file))))) {
		if err != nil {
			return err
		}
		p.Number = d.count
		sum := digester.sum(&p)
		d.count++
		if d.digests.has(p.Number, sum) {
			continue
		}
		p.unpack()
		if !send(ctx, d.passages, &analyzed{p, sum, analyzer.Field(p.Setting()), analyzer.Field(p.Content())}) {
			return ctx.Err()
		}
	}
	return nil
}

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
