package extract

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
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

const (
	pdfProcessName = "docagent-pdf-reader"
	maxEngineBytes = 1 << 30
)

// Under that name, any program that links this package is a PDF reader. Taking
// over here and not in main makes that true of test binaries too.
func init() {
	if len(os.Args) == 2 && os.Args[0] == pdfProcessName {
		servePDF(os.Args[1])
	}
}

// servePDF answers requests on stdin until that closes, and never returns.
func servePDF(cacheDir string) {
	// Dying of the terminal's Ctrl-C would look like a damaged document.
	signal.Ignore(os.Interrupt)
	jobs := make(chan pdfWork)
	go func() {
		// This sees a parent die even while the engine is stuck.
		receivePDFWork(jobs)
		os.Exit(0)
	}()

	var engine pdfEngine
	replies := gob.NewEncoder(os.Stdout)
	reply := pdfReply{}
	if err := engine.start(cacheDir); err != nil {
		reply.Failure = err.Error()
	}
	for replies.Encode(reply) == nil {
		reply = engine.do(<-jobs)
	}
	os.Exit(1)
}

type pdfWork struct {
	pdfRequest
	document []byte
}

func receivePDFWork(jobs chan<- pdfWork) {
	input := bufio.NewReader(os.Stdin) // so that gob does not read ahead into a buffer of its own
	decoder := gob.NewDecoder(input)
	for {
		var work pdfWork
		if decoder.Decode(&work.pdfRequest) != nil {
			return
		}
		work.document = make([]byte, work.Size)
		if _, err := io.ReadFull(input, work.document); err != nil {
			return
		}
		jobs <- work
	}
}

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
		reply.Failure, reply.Spent = damaged("the PDF reader failed on it").Error(), true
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
	if e.hasForm {
		e.flatten(index)
	}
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
	_, err = e.pdfium.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage})
	return text.Text, err
}

// flatten makes what was typed into a form's fields part of the page's text.
// If that fails, the page is still read, as a blank form.
func (e *pdfEngine) flatten(index int) {
	loaded, err := e.pdfium.FPDF_LoadPage(&requests.FPDF_LoadPage{Document: e.document, Index: index})
	if err != nil {
		return
	}
	_, _ = e.pdfium.FPDFPage_Flatten(&requests.FPDFPage_Flatten{Page: requests.Page{ByReference: &loaded.Page}})
	_, _ = e.pdfium.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: loaded.Page})
}
