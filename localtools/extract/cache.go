package extract

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"docagent/internal/format"
	"docagent/internal/version"
	"docagent/localtools/extract/doc"
	"docagent/localtools/source"
)

// worthCaching keeps a folder of small web pages from being stored twice.
const worthCaching = 5 * time.Millisecond

// converted returns a document's text with its secrets masked, from the cache if it can.
func (r *reading) converted(ctx context.Context, content *source.Content, f format.Format, convert converter) (doc.Marked, error) {
	key, state := fmt.Sprintln(content.Key, f, r.Mask.KeysOnly), fmt.Sprintln(version.Build(), content.Stamp)
	var text doc.Marked
	isCached := false
	if content.Key != "" {
		stored, ok := r.cache.Get(key, state)
		text, isCached = doc.Marked(stored), ok
	} else if content.Converted != nil && content.Converted.Load() != nil {
		text, isCached = doc.Marked(*content.Converted.Load()), true
	}
	if isCached && !r.isOutdated(text) {
		return text, nil
	}

	start := time.Now()
	text, err := convert.run(ctx, io.NewSectionReader(content, 0, content.Size()), r.album)
	if err != nil {
		return "", err
	}
	text = text.Masked(r.Mask.Document(content.Name))
	if content.Key != "" && (isCached || time.Since(start) > worthCaching || f == format.PDF || f.IsPicture()) {
		r.cache.Put(key, state, []byte(text))
	} else if content.Converted != nil {
		content.Converted.Store(new(string(text)))
	}
	return text, nil
}

// isOutdated reports whether this run can read more than cached text holds, or
// has keys to mask that the run which stored it did not know.
func (e *Extractor) isOutdated(text doc.Marked) bool {
	scope, _ := text.AwaitedScope()
	return scope != doc.NoOCR && scope <= e.OCRScope() ||
		slices.ContainsFunc(e.Mask.Literals(), func(key string) bool { return strings.Contains(string(text), key) })
}
