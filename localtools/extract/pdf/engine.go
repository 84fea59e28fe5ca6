package pdf

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/klippa-app/go-pdfium"
	webassembly "github.com/klippa-app/go-pdfium/experimental/wazy"
	"github.com/samyfodil/wazy"
	"github.com/samyfodil/wazy/api"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/layout"
)

const maxEngineBytes = 512 << 20

// An engine is PDFium, compiled to WebAssembly, with no access to any file.
type engine struct {
	*pdfiumModule
	// These are addresses in the module, or 0.
	file, document, form, formCallbacks uint64

	words wordReader
}

func (e *engine) start(cacheDir string) error {
	pool, err := loadCachedEngine(cacheDir)
	if err != nil {
		pool, err = loadEngine(nil)
		if err != nil {
			return err
		}
	}
	instance, err := pool.GetInstance(time.Minute)
	if err != nil {
		return err
	}
	e.pdfiumModule, err = newPDFiumModule(instance)
	if err != nil {
		return err
	}
	e.words = newWordReader(e.pdfiumModule)
	return e.err
}

func loadEngine(cache wazy.CompilationCache) (pdfium.Pool, error) {
	const wasmPageBytes = 64 << 10
	return webassembly.Init(webassembly.Config{
		Context:  api.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		MaxTotal: 1,
		FSConfig: wazy.NewFSConfig(),
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: wazy.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | api.CoreFeatureExceptionHandling).
			WithMemoryLimitPages(maxEngineBytes / wasmPageBytes).
			WithDebugInfoEnabled(false).
			WithTiering(false). // tiers would rewrite the cached code, and break its seal
			WithCompilationCache(cache),
	})
}

func (e *engine) do(work childTask) (reply childReply) {
	switch {
	case work.Size > 0:
		reply = e.open(work.document)
	case work.Want == greyPage:
		reply.Image = e.drawGrey(work.From)
	case work.Want == colourPart:
		reply.Colours = e.drawColours(work.From, work.Part, work.Pixels)
	case work.Want == placedWords:
		reply.Words = e.placeWords(work.From)
	default:
		for index := work.From; index < work.To; index++ {
			reply.Pages = append(reply.Pages, e.page(index))
		}
	}
	if e.err != nil {
		// The engine may have stopped halfway through anything.
		return childReply{Failure: "damaged, or too complex for the memory limit", Spent: true}
	}
	return reply
}

func (e *engine) open(data []byte) (reply childReply) {
	const wrongPassword, unknownSecurity, dynamicForm = 4, 5, 2
	e.close()
	size := uint64(len(data))
	e.file = e.allocate(size)
	copy(e.bytes(e.file, size), data)
	e.document = e.call("FPDF_LoadMemDocument", e.file, size, 0)
	if e.document == 0 {
		if code := e.int("FPDF_GetLastError"); code == wrongPassword || code == unknownSecurity {
			return childReply{Failure: doc.ErrLocked.Reason}
		}
		return childReply{Failure: doc.Damaged("not a whole PDF").Error()}
	}
	reply.PageCount = e.int("FPDF_GetPageCount", e.document)
	if reply.PageCount > maxPages {
		return childReply{Failure: fmt.Sprintf("too large: it has over %d pages; split it", maxPages)}
	}
	e.openForm()
	reply.Bookmarks, reply.Attachments = e.bookmarks(), e.attachments()
	reply.IsXFA = e.int("FPDF_GetFormType", e.document) == dynamicForm
	return reply
}

func (e *engine) close() {
	e.call("FPDFDOC_ExitFormFillEnvironment", e.form)
	e.call("FPDF_CloseDocument", e.document)
	e.free(e.formCallbacks)
	e.free(e.file)
	e.file, e.document, e.form, e.formCallbacks = 0, 0, 0, 0
}

// page returns what a reader sees on a page, in reading order.
func (e *engine) page(index int) layout.Page {
	page := e.call("FPDF_LoadPage", e.document, uint64(index))
	if page == 0 {
		return layout.Page{Unread: "this page, which is damaged"}
	}
	defer e.call("FPDF_ClosePage", page)
	drawing, fields := e.surface(page)
	words, garbled := e.uprightWords(page, drawing)
	hasGarbledWords := slices.ContainsFunc(words, func(word layout.Word) bool { return word.Text == unreadableText })
	arranged := layout.Arrange(drawing.sheet(words, fields))
	if hasGarbledWords {
		arranged.Unread = "words in a font that does not say which characters it draws"
	}
	arranged.NeedsOCR = garbled || drawing.mayShowText(words)
	return arranged
}

// surface returns what a page shows apart from its words.
func (e *engine) surface(page uint64) (*graphics, []layout.Field) {
	e.call("FPDF_GetPageBoundingBox", page, e.out)
	drawing := e.drawing(page, e.outBox())
	fields := e.annotations(page, drawing)
	return drawing, fields
}

// uprightWords is [wordReader.read] for a page that may lie on its side.
func (e *engine) uprightWords(page uint64, drawing *graphics) ([]layout.Word, bool) {
	words, garbled := e.words.read(page, drawing)
	// PDFium sorts text along the lines of the page as shown, so it must be shown upright.
	shown, upright := e.call("FPDFPage_GetRotation", page), layout.MainAngle(words)
	if len(words) > 0 && upright%90 == 0 && shown != uint64(upright/90) {
		e.call("FPDFPage_SetRotation", page, uint64(upright/90))
		words, garbled = e.words.read(page, drawing)
		e.call("FPDFPage_SetRotation", page, shown)
	}
	return words, garbled
}

// outBox returns the four floats at out: x and y of one corner, then of the opposite one.
func (m *pdfiumModule) outBox() layout.Box {
	return layout.BoxOf(m.outPoint(0), m.outPoint(2))
}

// outPoint returns two floats at out as a point. A PDF's y runs upwards.
func (m *pdfiumModule) outPoint(n uint32) layout.Point {
	return layout.Point{X: m.outFloat(n), Y: -m.outFloat(n + 1)}
}

// bookmarks returns the document's outline, parents before their children.
func (e *engine) bookmarks() (all []layout.Bookmark) {
	const deepest, most = 12, 20_000
	seen := map[uint64]bool{0: true} // a damaged outline can be a loop
	var visit func(parent uint64, level int)
	visit = func(parent uint64, level int) {
		mark := e.call("FPDFBookmark_GetFirstChild", e.document, parent)
		for ; !seen[mark] && len(seen) < most; mark = e.call("FPDFBookmark_GetNextSibling", e.document, mark) {
			seen[mark] = true
			if place := e.call("FPDFBookmark_GetDest", e.document, mark); place != 0 {
				bookmark := layout.Bookmark{Level: level, Title: e.text("FPDFBookmark_GetTitle", mark)}
				bookmark.Page = e.int("FPDFDest_GetDestPageIndex", e.document, place)
				if e.call("FPDFDest_GetLocationInPage", place, e.out, e.out+4, e.out+8, e.out+12, e.out+16, e.out+20) != 0 {
					bookmark.HasY, bookmark.Y = e.outInt(1) != 0, -e.outFloat(4)
				}
				all = append(all, bookmark)
			}
			if level < deepest {
				visit(mark, level+1)
			}
		}
	}
	visit(0, 1)
	return all
}
