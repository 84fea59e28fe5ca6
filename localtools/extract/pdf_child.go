package extract

import (
	"bufio"
	"encoding/gob"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
)

const pdfProcessName = "docagent-pdf-reader"

// Under that name, any program that links this package is a PDF reader. Taking
// over here and not in main makes that true of test binaries too.
func init() {
	if len(os.Args) == 2 && os.Args[0] == pdfProcessName {
		servePDF(os.Args[1])
	}
}

// servePDF answers requests on stdin until that closes, and never returns.
func servePDF(cacheDir string) {
	// Dying of a signal to the whole process group would look like a damaged document.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	// The engine never yields its thread.
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), 2))
	// Its memory grows by copying, and the old copies must not pile up.
	debug.SetMemoryLimit(maxEngineBytes)
	// Little outlives a page, and a collection stalls while the engine runs.
	debug.SetGCPercent(400)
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
