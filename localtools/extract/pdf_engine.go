package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const maxEngineBytes = 512 << 20

// A pdfEngine is PDFium, compiled to WebAssembly, with no access to any file.
type pdfEngine struct {
	pdfium   pdfium.Pdfium
	document references.FPDF_DOCUMENT
	hasForm  bool
}

func (e *pdfEngine) start(cacheDir string) error {
	pool, err := loadCachedEngine(cacheDir)
	if err != nil {
		if pool, err = loadEngine(nil); err != nil {
			return err
		}
	}
	e.pdfium, err = pool.GetInstance(time.Minute)
	return err
}

func loadEngine(cache wazero.CompilationCache) (pdfium.Pool, error) {
	const wasmPageBytes = 64 << 10
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		MaxTotal: 1,
		FSConfig: wazero.NewFSConfig(),
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(maxEngineBytes / wasmPageBytes).
			WithDebugInfoEnabled(false).
			WithCompilationCache(cache),
	})
}

func (e *pdfEngine) do(work pdfWork) (reply pdfReply) {
	var err error
	if work.Size > 0 {
		reply.PageCount, err = e.open(work.document)
	}
	for index := work.From; index < work.To && err == nil; index++ {
		var text string
		text, err = e.pageText(index)
		reply.Pages = append(reply.Pages, text)
	}
	switch {
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		reply.Failure = errLocked.Reason
	case errors.Is(err, pdferrors.ErrFormat):
		reply.Failure = damaged("not a whole PDF").Error()
	case err != nil:
		// The engine may have stopped halfway through anything.
		reply.Failure, reply.Spent = "damaged, or too complex for the memory limit", true
	case reply.PageCount > maxPDFPages:
		reply.Failure = fmt.Sprintf("too large: it has over %d pages; split it", maxPDFPages)
	}
	return reply
}

func (e *pdfEngine) open(data []byte) (pageCount int, err error) {
	if e.document != "" {
		if _, err := e.pdfium.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: e.document}); err != nil {
			return 0, err
		}
		e.document = ""
	}
	opened, err := e.pdfium.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return 0, err
	}
	e.document = opened.Document
	form, err := e.pdfium.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: e.document})
	if err != nil {
		return 0, err
	}
	e.hasForm = form.FormType != enums.FPDF_FORMTYPE_NONE
	count, err := e.pdfium.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: e.document})
	if err != nil {
		return 0, err
	}
	return count.PageCount, nil
}

// pageText fetches a page in one call, where GetPageText makes one a character.
func (e *pdfEngine) pageText(index int) (string, error) {
	page := requests.Page{ByIndex: &requests.PageByIndex{Document: e.document, Index: index}}
	loaded, err := e.pdfium.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if errors.Is(err, pdferrors.ErrPage) {
		return "[this page is damaged]", nil
	}
	if err != nil {
		return "", err
	}
	count, err := e.pdfium.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil {
		return "", err
	}
	text, err := e.pdfium.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: loaded.TextPage, Count: count.Count})
	if err != nil {
		return "", err
	}
	if e.hasForm {
		text.Text += e.formValues(page)
	}
	_, err = e.pdfium.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage})
	return text.Text, err
}

// formValues returns what was entered in a page's fields, which is not part of its text.
func (e *pdfEngine) formValues(page requests.Page) string {
	count, err := e.pdfium.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})
	if err != nil {
		return ""
	}
	var values strings.Builder
	for index := range count.Count {
		field, err := e.pdfium.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: index})
		if err != nil {
			continue
		}
		entry := func(key string) string {
			found, err := e.pdfium.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: field.Annotation, Key: key})
			if err != nil {
				return ""
			}
			return found.Value
		}
		if value := entry("V"); value != "" {
			fmt.Fprintf(&values, "\n%s: %s", cmp.Or(entry("TU"), entry("T")), value)
		}
		_, _ = e.pdfium.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: field.Annotation}) // it only frees memory
	}
	return values.String()
}
