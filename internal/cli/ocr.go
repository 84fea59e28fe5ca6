package cli

import (
	"sync"

	"github.com/urfave/cli/v2"

	"docagent/internal/config"
	"docagent/internal/ui"
	"docagent/localtools"
)

// ocrLabel follows the place of a passage that was read from a picture.
const ocrLabel = "(OCR)"

func ocrFlag() cli.Flag {
	return boolFlag(string(config.OCR), "read every scanned page and image with tesseract, not only a few pages a run")
}

// withOCR adds to options how much OCR reads, its progress, and one warning of what it leaves.
func (a *app) withOCR(options localtools.Options, progress *ui.Progress) localtools.Options {
	options.AllOCR = a.settings.Get(config.OCR).Bool()
	options.OCRProgress = func(done, total int) {
		if done >= total {
			progress.Clear()
		} else if !a.quiet {
			progress.Update("Reading scans by OCR: %d of %d pages", done, total)
		}
	}
	var warned sync.Once
	options.UnreadScans = func(fault error) {
		warned.Do(func() {
			progress.Clear()
			if fault != nil {
				a.warn("some scanned pages are not read; %v", fault)
			} else {
				a.warn("some scanned pages are not read yet; each run reads a few more, and --ocr reads them all")
			}
		})
	}
	return options
}
