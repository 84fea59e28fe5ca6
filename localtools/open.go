package localtools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"docagent/internal/format"
	"docagent/localtools/extract"
	"docagent/localtools/source"
	"docagent/localtools/source/site"
)

// Stdin is the name by which a user asks for standard input as a source.
const Stdin = "-"

// Sources is what the user pointed at.
type Sources struct {
	// Names are folders, files, globs, archives, paths inside archives, addresses and [Stdin].
	Names []string
	// Exclude holds patterns for what to leave out of all of them.
	Exclude []string
	// Site says how to read those of Names that are addresses. Its CacheDir and Exclude are filled in.
	Site site.Options
	// Background leaves sites to be fetched after OpenSources has returned, for a server that must answer at once.
	Background bool
	// ForViewing says that a model may look at pictures, so that one which is named is a document even without text.
	ForViewing bool
	// Warn, if set, hears of patterns in Exclude that match nothing.
	Warn func(error)
	// ReadPipe returns all that a pipe holds: [Stdin], or one that has a path.
	ReadPipe func(name string) (string, error)
}

// OpenSources returns the documents that sources name. Paths are relative to a
// folder that is the only source, and otherwise what the user would type.
func OpenSources(ctx context.Context, sources Sources, options Options) (*Docs, error) {
	exclusions, err := source.ParseExclusions(sources.Exclude)
	if err != nil {
		return nil, err
	}
	o := opener{ctx: ctx, options: options, exclusions: exclusions, siteOptions: sources.Site, readPipe: sources.ReadPipe, seen: map[string]bool{}, resolved: map[string]string{}, selections: map[source.Source]string{}}
	for _, name := range sources.Names {
		if err == nil {
			err = o.add(name)
		}
	}
	if err == nil {
		err = o.mountFiles()
	}
	var root string
	if len(o.origins) == 1 && o.origins[0].isFolder && err == nil {
		root, o.mounts[0].Prefix = o.origins[0].name, ""
	}
	d := New(options, o.mounts...)
	d.root, d.origins = root, o.origins
	if err == nil && len(o.origins) == 0 && len(sources.Names) > 0 {
		err = errors.New("every source is excluded")
	}
	if err == nil {
		err = d.checkSelections(ctx, o.selections)
	}
	if err == nil {
		err = o.fetchSites(sources.Background)
	}
	if err != nil {
		d.Close()
		return nil, err
	}
	if sources.ForViewing {
		d.admitPictures(ctx, !sources.Background)
	}
	if sources.Background {
		go d.warnOfUnmatched(ctx, exclusions, sources.Warn)
	} else {
		d.warnOfUnmatched(ctx, exclusions, sources.Warn)
	}
	return d, nil
}

// warnOfUnmatched tells of a mistyped path, which would let through what it was meant to keep out.
func (d *Docs) warnOfUnmatched(ctx context.Context, exclusions source.Exclusions, warn func(error)) {
	if warn == nil || exclusions.Unmatched() == nil {
		return
	}
	if _, err := d.files(ctx); err != nil { // the command meets it again
		return
	}
	for _, pattern := range exclusions.Unmatched() {
		warn(fmt.Errorf("%s matches nothing in the sources, so it excludes nothing", pattern))
	}
}

// An opener turns what the user typed into mounts.
type opener struct {
	ctx         context.Context
	options     Options
	exclusions  source.Exclusions
	readPipe    func(string) (string, error)
	siteOptions site.Options

	mounts     []source.Mount
	files      []string // those that were named singly, which share mounts
	sites      []*site.Site
	origins    []origin
	seen       map[string]bool          // the identities of origins
	resolved   map[string]string        // the folders of files, as many share one
	selections map[source.Source]string // the names of those that must hold something
}

// add is the one place that tells the kinds of source apart.
func (o *opener) add(name string) error {
	if name == Stdin {
		return o.addPipe(Stdin, source.PipedName)
	}
	if isAddress(name) {
		return o.addSite(name)
	}
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return o.addMissing(name, err)
	case info.IsDir():
		return o.addFolder(name)
	case info.Mode()&fs.ModeNamedPipe != 0, name == "/dev/stdin":
		return o.addPipe(name, slashed(name))
	case format.Named(name).IsArchive():
		return o.addArchive(name, "")
	}
	return o.addFile(name)
}

// addMissing takes a name that no file has: a path into an archive, or a glob.
func (o *opener) addMissing(name string, missing error) error {
	clean := slashed(name)
	if archive, inside, ok := splitArchive(clean); ok {
		return o.addArchive(archive, inside)
	}
	if expanded := source.ExpandHome(name); expanded != name {
		return o.add(expanded)
	}
	if source.IsGlob(name) {
		return o.addGlob(name)
	}
	if errors.Is(missing, fs.ErrNotExist) {
		return notFound(name)
	}
	return fmt.Errorf("cannot open %s: %w", name, errors.Unwrap(missing))
}

// IsInArchive reports whether name leads into an archive, whatever that holds.
func IsInArchive(name string) bool {
	_, _, ok := splitArchive(slashed(name))
	return ok
}

// splitArchive finds the archive that a path leads into.
func splitArchive(name string) (archive, inside string, ok bool) {
	for i := range len(name) {
		if name[i] == '/' && format.Named(name[:i]).IsArchive() {
			if info, err := os.Stat(name[:i]); err == nil && info.Mode().IsRegular() {
				return name[:i], name[i+1:], true
			}
		}
	}
	return "", "", false
}

// isNew records a source, unless it has been named already.
func (o *opener) isNew(named origin) bool {
	if o.seen[named.identity] {
		return false
	}
	o.seen[named.identity], o.origins = true, append(o.origins, named)
	return true
}

func (o *opener) addFolder(name string) error {
	if o.exclusions.Exclude(name, true) {
		return nil
	}
	folder, err := source.OpenFolder(name)
	if err != nil {
		return err
	}
	if !o.isNew(origin{name: name, identity: folder.Dir(), isFolder: true}) {
		return folder.Close()
	}
	prefix := prefixOf(name)
	folder.Keep = o.exclusions.Filter(source.Location{Prefix: prefix, Dir: folder.Dir()})
	o.mounts = append(o.mounts, source.Mount{Source: folder, Prefix: prefix, Subset: folder.Keep != nil})
	return nil
}

func (o *opener) addGlob(name string) error {
	if format.Named(name).IsArchive() {
		return o.addArchives(name)
	}
	base, glob := source.SplitGlob(name)
	matching, err := source.Matching(glob)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	folder, err := source.OpenFolder(base)
	if err != nil {
		return err
	}
	if !o.isNew(origin{name: name, identity: filepath.Join(folder.Dir(), glob)}) {
		return folder.Close()
	}
	prefix := prefixOf(base)
	folder.Keep = matching.And(o.exclusions.Filter(source.Location{Prefix: prefix, Dir: folder.Dir()}))
	o.mountSelection(name, source.Mount{Source: folder, Prefix: prefix, Subset: true})
	return nil
}

func (o *opener) addArchives(glob string) error {
	names, err := doublestar.FilepathGlob(glob, doublestar.WithFilesOnly(), doublestar.WithNoHidden(), doublestar.WithNoFollow())
	if err != nil || len(names) == 0 {
		return fmt.Errorf("no archive matches %s", glob)
	}
	for _, name := range names {
		if err := o.addArchive(name, ""); err != nil {
			return err
		}
	}
	return nil
}

// addArchive mounts a whole archive or, if inside is a path or a glob, that much of it.
func (o *opener) addArchive(name, inside string) error {
	if o.exclusions.Exclude(name, false) {
		return nil
	}
	prefix := prefixOf(name)
	options := o.archiveOptions(source.Location{Prefix: prefix, Dir: resolvedOrSame(name)})
	if inside != "" {
		options.Keep = options.Keep.And(source.Selecting(inside))
	}
	archive, err := source.OpenArchive(o.ctx, name, options)
	if err != nil {
		return err
	}
	typed := filepath.Join(name, inside)
	if o.isNew(origin{name: typed, identity: filepath.Join(archive.Dir(), inside), isArchive: true}) {
		o.mountSelection(typed, source.Mount{Source: archive, Prefix: prefix, Subset: options.Keep != nil})
	}
	return nil
}

func (o *opener) archiveOptions(at source.Location) source.ArchiveOptions {
	return source.ArchiveOptions{Keep: o.exclusions.Filter(at), Refusal: extract.RefusalWithOCR, CacheDir: o.options.CacheDir}
}

func (o *opener) addPipe(name, shown string) error {
	if o.seen[name] {
		return nil
	}
	o.seen[name] = true
	data, err := o.readPipe(name)
	if err != nil {
		return err
	}
	if data == "" {
		return fmt.Errorf("%s is empty", shown)
	}
	o.isNew(origin{name: shown, identity: shown + " #" + digest(data)})
	o.mounts = append(o.mounts, source.MountPiped(o.ctx, shown, data, o.archiveOptions(source.Location{Prefix: shown + "/"})))
	return nil
}

// mountSelection mounts a source that is a mistake if it turns out empty.
func (o *opener) mountSelection(name string, mount source.Mount) {
	o.selections[mount.Source], o.mounts = name, append(o.mounts, mount)
}

func slashed(name string) string { return filepath.ToSlash(filepath.Clean(name)) }

// prefixOf returns what the user would type before a path inside dir.
func prefixOf(dir string) string {
	dir = slashed(dir)
	if dir == "." {
		return ""
	}
	return strings.TrimSuffix(dir, "/") + "/"
}
