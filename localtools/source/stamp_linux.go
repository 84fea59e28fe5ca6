package source

import (
	"io/fs"
	"syscall"
)

func changeMarks(info fs.FileInfo) (changed, identity int64) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ctim.Nano(), int64(stat.Ino)
}
