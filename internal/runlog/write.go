// Package runlog keeps one JSON-lines file for each run, and reads it back.
package runlog

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"docagent/agent"
)

// Format is the version of the log's format. Every earlier one must stay readable.
const Format = 1

const (
	prefix   = "docagent-"
	suffix   = ".jsonl"
	nameTime = "20060102T150405.000Z"
)

// A Header is what the first record says of a run, beside its question.
type Header struct {
	Format  int    `json:"format"`
	ID      string `json:"id"`
	Version string `json:"version"`
	Model   string `json:"model"`
	// Source names the folder or servers, so that a follow-up finds its run.
	Source string `json:"source"`
	// Folder is the local folder as the user wrote it, if there is one.
	Folder string `json:"folder,omitempty"`
	// Structured says that the answer is JSON.
	Structured bool `json:"structured,omitempty"`

	// The rest tells a follow-up what the run could see. Older logs lack it.
	Masking string `json:"masking,omitempty"`
	// Narrowing holds what kept the run to some of its documents.
	Narrowing []string `json:"narrowing,omitempty"`
	// Whole says that the run read every document.
	Whole bool `json:"whole,omitempty"`
	// WorkingFolder is where paths start if there is no Folder.
	WorkingFolder string `json:"working_folder,omitempty"`
}

// ScopePrefix starts the entry of [Header.Narrowing] that words the pages, section, lines or dates.
const ScopePrefix = "scope "

// Scope returns that entry without its prefix. It is empty if the run read its documents whole.
func (h Header) Scope() string {
	for _, limit := range h.Narrowing {
		if scope, ok := strings.CutPrefix(limit, ScopePrefix); ok {
			return scope
		}
	}
	return ""
}

// The values of [Header.Masking].
const (
	MaskingOn  = "on"
	MaskingOff = "off"
)

// A Log is one run's file. Each record is written as it happens.
type Log struct {
	// Path is where the file is.
	Path string

	header Header
	sink   *sink
	logger *zap.Logger
}

// Create starts a log in dir. Whatever secrets replaces never reaches the file.
func Create(dir string, header Header, secrets *strings.Replacer) (*Log, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	id := make([]byte, 4)
	rand.Read(id)
	header.Format, header.ID = Format, hex.EncodeToString(id)
	path := filepath.Join(dir, prefix+time.Now().UTC().Format(nameTime)+"-"+header.ID+suffix)
	if err := hideFromGit(path); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}

	encoder := zapcore.NewJSONEncoder(zapcore.EncoderConfig{
		TimeKey: "time", MessageKey: "event",
		EncodeTime: func(t time.Time, out zapcore.PrimitiveArrayEncoder) {
			out.AppendString(t.UTC().Format("2006-01-02T15:04:05.000Z"))
		},
	})
	log := &Log{Path: path, header: header, sink: &sink{file: file, secrets: secrets}}
	log.logger = zap.New(zapcore.NewCore(encoder, zapcore.AddSync(log.sink), zapcore.InfoLevel))
	return log, nil
}

// Record writes one event, in the fields that [agent.Event] reads back.
func (l *Log) Record(event agent.Event) {
	if event.Kind == agent.EventDelta { // the reply follows, whole
		return
	}
	var fields []zap.Field
	add := func(present bool, name string, value any) {
		if present {
			fields = append(fields, zap.Any(name, value))
		}
	}
	if event.Kind == agent.EventStart {
		h := l.header
		fields = append(fields, zap.Int("format", h.Format), zap.String("id", h.ID), zap.String("version", h.Version), zap.String("model", h.Model), zap.String("source", h.Source))
		add(h.Folder != "", "folder", h.Folder)
		add(h.Structured, "structured", true)
		add(h.Masking != "", "masking", h.Masking)
		add(h.Narrowing != nil, "narrowing", h.Narrowing)
		add(h.Whole, "whole", true)
		add(h.WorkingFolder != "", "working_folder", h.WorkingFolder)
	}
	add(true, "iteration", event.Iteration)
	add(event.Failed, "failed", true)
	add(event.DurationMS > 0, "duration_ms", event.DurationMS)
	add(event.Calls != nil, "calls", event.Calls)
	add(event.Sources != nil, "sources", event.Sources)
	add(event.Text != "", "text", event.Text)
	add(event.Question != nil, "question", event.Question)
	add(event.Message != nil, "message", event.Message)
	add(event.Size != nil, "size", event.Size)
	add(event.Reply != nil, "reply", event.Reply)
	add(event.Outcome != nil, "outcome", event.Outcome)
	l.logger.Info(string(event.Kind), fields...)
}

// Close ends the log, and returns the first error in writing it.
func (l *Log) Close() error {
	l.sink.mu.Lock()
	defer l.sink.mu.Unlock()
	if err := cmp.Or(l.sink.err, l.sink.file.Close()); err != nil {
		return fmt.Errorf("the log is incomplete: %w", err)
	}
	return nil
}

// sink blots out secrets, and keeps a write error from zap, which would print it at each record.
type sink struct {
	mu      sync.Mutex
	file    *os.File
	secrets *strings.Replacer
	err     error
}

func (s *sink) Write(record []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		_, s.err = s.file.WriteString(s.secrets.Replace(string(record)))
	}
	return len(record), nil
}
