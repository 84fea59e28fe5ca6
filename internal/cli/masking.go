package cli

import "docagent/internal/mask"

// masked returns piped text without its secrets.
func (a *app) masked(text string) string {
	masked := a.settings.Masker().Text(text)
	if masked != text {
		a.warnOfMasking(func() {})
	}
	return masked
}

// warnOfMasking speaks once in a run, after clearing any line of progress.
func (a *app) warnOfMasking(clearProgress func()) {
	a.warnedOfMasking.Do(func() {
		clearProgress()
		if a.settings.Masker().KeysOnly {
			a.warn("a private key, or a key of docagent's own, reads %s even with --no-mask", mask.Mark)
		} else {
			a.warn("what looks like a secret was replaced by %s; --no-mask shows it", mask.Mark)
		}
	})
}
