package ocr

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
	"sync"

	"docagent/localtools/extract/doc"
)

// pageVersion outdates cached pages. Raise it with any change to the marks, or to how a page is read.
const pageVersion = "OCR 4"

// A Scan is the pages of one file that need OCR. They are cached by the file's
// content, so that a copy, a new name or a new release does not read them again.
type Scan struct {
	reader *Reader
	key    string

	mu    sync.Mutex
	pages map[int]doc.Marked // those that have been read
}

// DrawPages calls read with a picture of each of the pages, until that fails.
type DrawPages func(pages []int, read func(page int, image Image) error) error

// Scan reads those of a file's pages that are not cached, as far as the run's share goes.
func (r *Reader) Scan(ctx context.Context, file *io.SectionReader, pages []int, draw DrawPages) (*Scan, error) {
	if len(pages) == 0 {
		return &Scan{}, nil
	}
	s, err := r.openScan(file)
	if err != nil {
		return nil, err
	}
	var due []int
	for _, page := range pages {
		if !s.load(page) && r.spend(1, true) {
			due = append(due, page)
		}
	}
	if len(due) == 0 {
		return s, nil
	}
	return s, s.readPages(ctx, due, draw)
}

func (r *Reader) openScan(file *io.SectionReader) (*Scan, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, io.NewSectionReader(file, 0, file.Size()))
	return &Scan{reader: r, key: fmt.Sprintf("OCR %x %v", hash.Sum(nil), r.options.Mask.KeysOnly), pages: map[int]doc.Marked{}}, err
}

// load reports whether an earlier run, or an earlier part of this one, has read the page.
func (s *Scan) load(page int) bool {
	r, key := s.reader, fmt.Sprint(s.key, page)
	stored, ok := r.options.Cache.Get(key, pageVersion)
	if ok {
		r.options.Cache.Renew(key)
	} else if held, isHeld := r.uncached.Load(key); isHeld {
		stored, ok = held.([]byte), true
	}
	// A page that was read before a language was installed is worth reading again.
	languages, text, _ := strings.Cut(string(stored), "\n")
	if !ok || r.Fault() == nil && languages != r.tesseract.languages() {
		return false
	}
	s.pages[page] = doc.Marked(text)
	return true
}

func (s *Scan) store(page int, text doc.Marked) {
	r, key := s.reader, fmt.Sprint(s.key, page)
	stored := []byte(r.tesseract.languages() + "\n" + string(text))
	r.options.Cache.Put(key, pageVersion, stored)
	if _, ok := r.options.Cache.Get(key, pageVersion); !ok {
		r.uncached.Store(key, stored)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages[page] = text
}

// Pages reads side by side, starting on each page as soon as a processor is free.
func (s *Scan) readPages(ctx context.Context, pages []int, draw DrawPages) error {
	r, unstarted := s.reader, len(pages)
	r.countPages(len(pages), 0)
	var running sync.WaitGroup
	err := draw(pages, func(page int, image Image) error {
		select {
		case r.slots <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
		unstarted--
		running.Go(func() {
			defer func() { <-r.slots }()
			defer r.countPages(0, 1)
			// After an error the page stays unread, and Fault says why.
			if text, err := r.tesseract.read(ctx, image); err == nil {
				s.store(page, text.Masked(r.options.Mask.Document("")))
			}
		})
		return nil
	})
	running.Wait()
	r.countPages(0, unstarted)
	return err
}

// Page reports whether a page has been read, and whether it had any legible text.
func (s *Scan) Page(page int) (isRead, hasText bool) {
	text, isRead := s.pages[page]
	return isRead, text != "" && text != blankPage
}

// IsIllegible reports whether a page that is not blank has been read, and gave no text.
func (s *Scan) IsIllegible(page int) bool {
	text, isRead := s.pages[page]
	return isRead && text == ""
}

// Write writes a page's text, or else the line that says why it has none.
func (s *Scan) Write(out *doc.Writer, page int) {
	switch text, isRead := s.pages[page]; {
	case !isRead:
		out.UnreadScan()
	case text == blankPage:
		out.EmptyPage()
	case text == "":
		out.NotRead("a scanned page on which OCR found no legible text")
	default:
		writeRecognized(out, text)
	}
}
