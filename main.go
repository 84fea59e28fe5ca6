// Docagent answers questions about a folder of documents from a shell.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"docagent/internal/cli"
	_ "docagent/internal/headroom" // spares short runs the collector
	"docagent/localtools/extract/pdf"
)

func main() {
	pdf.ServeIfChild()
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	os.Exit(cli.Run(context.Background(), os.Args[1:], interrupts))
}
