package source

import "io/fs"

// Stamp sums up a file's state in a number that any edit changes. The change
// time and the inode catch the tools that put the modification time back.
func Stamp(info fs.FileInfo) int64 {
	const prime = 1099511628211
	changed, identity := changeMarks(info)
	return ((info.ModTime().UnixNano()*prime+info.Size())*prime+changed)*prime + identity
}
