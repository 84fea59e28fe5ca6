package ocr

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/text/language"

	"docagent/localtools/extract/doc"
)

const (
	tesseractProgram = "tesseract"
	patience         = 2 * time.Minute // for one page
)

var errNoTesseract = errors.New("install tesseract for OCR (apt install tesseract-ocr, or brew install tesseract)")

// tesseract runs the user's copy of that program.
type tesseract struct {
	failure  atomic.Pointer[error] // after which it is not tried again in this run
	found    atomic.Bool
	missedAt atomic.Int64 // the second in which it was last looked for

	setUp     sync.Once
	chosen    string // the languages, joined by +
	turnsPage bool   // it has the data to tell which way up a page is
}

// fault looks for the program until it is found, as a server may outlast its installation.
func (t *tesseract) fault() error {
	if failure := t.failure.Load(); failure != nil {
		return *failure
	}
	if !t.found.Load() {
		now := time.Now().Unix()
		if t.missedAt.Load() == now {
			return errNoTesseract
		}
		if _, err := exec.LookPath(tesseractProgram); err != nil {
			t.missedAt.Store(now)
			return errNoTesseract
		}
		t.found.Store(true)
	}
	return nil
}

func (t *tesseract) languages() string {
	t.setUp.Do(func() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		listing, _ := runTesseract(ctx, nil, "--list-langs") // reading a page will report the fault
		_, names, _ := strings.Cut(string(listing), "\n")
		installed := strings.Fields(names)
		t.turnsPage = slices.Contains(installed, "osd")
		t.chosen = chooseLanguages(installed, cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LANG")))
	})
	return t.chosen
}

// Languages returns the languages in which scans are read, joined by +, or why none can be.
func Languages() (string, error) {
	var t tesseract
	if err := t.fault(); err != nil {
		return "", err
	}
	return t.languages(), nil
}

// chooseLanguages takes a few installed languages to be the ones that the user
// wants. Each makes reading slower, so of many it takes the locale's and English.
func chooseLanguages(installed []string, locale string) string {
	const few = 3
	tag, _, _ := strings.Cut(locale, ".")
	base, _ := language.Make(tag).Base()
	own := strings.Replace(base.ISO3(), "zho", "chi_sim", 1)
	usable := slices.DeleteFunc(slices.Clone(installed), func(name string) bool {
		return name == "osd" || name == "equ" || name == "snum" || strings.HasSuffix(name, "_vert") || strings.Contains(name, "/")
	})
	if len(usable) > few {
		usable = slices.DeleteFunc(usable, func(name string) bool { return name != own && name != "eng" })
	}
	return cmp.Or(strings.Join(usable, "+"), "eng")
}

// An Image is the bytes of a picture. They must be in a format that tesseract
// knows, since it takes anything else for a list of files and URLs to read.
type Image struct {
	Data     []byte
	DPI      int // of a page that was drawn for OCR, or else 0
	tiffPage int
}

// read returns no text for a page that is illegible, or too damaged or too slow to read.
func (t *tesseract) read(ctx context.Context, image Image) (doc.Marked, error) {
	if err := t.fault(); err != nil || len(image.Data) == 0 {
		return "", err
	}
	patient, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	page, err := t.recognize(patient, image)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err == nil:
		text := page.text()
		if text == "" && image.DPI > 0 && isBlank(image.Data) {
			return blankPage, nil
		}
		return text, nil
	case patient.Err() != nil, image.DPI == 0 && t.works(ctx):
		return "", nil
	}
	err = fmt.Errorf("tesseract failed (%w); install it again, with the data of a language", err)
	t.failure.Store(&err)
	return "", err
}

// recognize finds the words of a picture, whichever way up it is.
func (t *tesseract) recognize(ctx context.Context, image Image) (recognition, error) {
	if err := t.fault(); err != nil {
		return recognition{}, err
	}
	arguments := []string{"stdin", "stdout", "-l", t.languages(), "-c", "tessedit_create_hocr=1", "-c", "tessedit_page_number=" + strconv.Itoa(image.tiffPage)}
	if image.DPI > 0 {
		arguments = append(arguments, "--dpi", strconv.Itoa(image.DPI))
	}
	page, err := recognizeWith(ctx, image, arguments)
	// Finding the way up takes half as long again, and few pages need it.
	if err == nil && t.turnsPage && page.mayBeTurned() {
		if turned, turnErr := recognizeWith(ctx, image, append(arguments, "--psm", "1")); turnErr == nil && turned.confidence >= min(page.confidence, legible) {
			page = turned
		}
	}
	return page, err
}

// works tells a fault of the program from one of a picture.
func (t *tesseract) works(ctx context.Context) bool {
	const side = 32
	blank := append(fmt.Appendf(nil, "P5 %d %d 255\n", side, side), make([]byte, side*side)...)
	_, err := runTesseract(ctx, blank, "stdin", "stdout", "-l", t.languages())
	return err == nil
}

func recognizeWith(ctx context.Context, image Image, arguments []string) (recognition, error) {
	output, err := runTesseract(ctx, image.Data, arguments...)
	if err != nil {
		return recognition{}, err
	}
	return parseHOCR(bytes.NewReader(output))
}

func runTesseract(ctx context.Context, input []byte, arguments ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, tesseractProgram, arguments...)
	command.Stdin, command.WaitDelay = bytes.NewReader(input), time.Second
	// Its own threads only get in each other's way. It needs none of our keys.
	command.Env = []string{"OMP_THREAD_LIMIT=1"}
	for _, name := range [...]string{"PATH", "HOME", "TESSDATA_PREFIX", "LD_LIBRARY_PATH", "TMPDIR", "TEMP"} {
		if value, ok := os.LookupEnv(name); ok {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	return command.Output()
}
