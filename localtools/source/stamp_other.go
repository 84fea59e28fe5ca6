//go:build !linux && !darwin

package source

import "io/fs"

// Windows gives neither a change time nor an inode without opening the file.
func changeMarks(fs.FileInfo) (changed, identity int64) { return 0, 0 }
