package source

// A Mount gives a source its place among others.
type Mount struct {
	Source
	// Prefix comes before the source's paths. It is empty or ends in a slash.
	Prefix string
	// Subset says that the source is only some of the files at its Dir. It then
	// shares their index without emptying it of the others.
	Subset bool
}

// OpenListed opens a file that a walk has just found.
func (m Mount) OpenListed(listed File) (*Content, error) {
	if folder, ok := m.Source.(*Folder); ok {
		batch := folder.Batch()
		defer batch.Close()
		return batch.Open(listed)
	}
	return m.Open(listed.Path)
}
