package main

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/load"
	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A content is what a file holds, in the words of a message. Besides these
// constants it may be whatever [load.Identify] calls something auditable.
type content string

const (
	nothing     content = "empty"
	aReport     content = "a report" // or the output of rules or explain
	anInventory content = "a tool list"
	aLock       content = "a lock"
	aPolicy     content = "a policy"
	foreign     content = "a file that mcpaudit did not write"
)

// mostJudged bounds the bytes that are read of a file. No output is as long.
const mostJudged = 256 << 20

// reportMarks are lines by which the formats for people are known.
var reportMarks = []string{
	`(?m)^verdict: (clean|review|reject|not audited|partly audited) \(.*\); `,
	`\A## mcpaudit: `,
	`(?m)^<title>.* · mcpaudit</title>`,
	`(?m)^\d+ rules; "mcpaudit explain RULE"`,
	`\A(info|low|medium|high|critical)\[[a-z-]+/[a-z0-9-]+\]: `,
}

// policyMarks also know a policy that has a mistake in it.
const policyMarks = `(?m)^(version: *\d+\s*(#|$)|(allow|deny)_(tools|effects|hosts):)`

// identify says what a regular file holds.
func identify(ctx context.Context, path string, info fs.FileInfo) (content, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, mostJudged))
	if err != nil {
		return "", err
	}
	name := filepath.Base(path)
	text, _ := document.Decode(string(raw)) // What is legible shows what the file is.
	text = strings.ReplaceAll(text, "\r\n", "\n")
	switch {
	case strings.TrimSpace(text) == "":
		return nothing, nil
	case load.IsCode(name):
		// It may quote any of the marks.
	case isReport(text):
		return aReport, nil
	case isInventory(text):
		return anInventory, nil
	case name == lock.DefaultName || strings.Contains(text, `"lock_version"`):
		return aLock, nil
	case isPolicy(name, text):
		return aPolicy, nil
	}
	return cmp.Or(content(load.Identify(ctx, path, info)), foreign), ctx.Err()
}

func isReport(text string) bool {
	var report struct {
		Version  int `json:"schema_version"`
		Verdict  string
		Findings []json.RawMessage
		Runs     []struct {
			Tool struct{ Driver struct{ Name string } }
		}
		BOMFormat string
		Metadata  struct {
			Tools struct{ Components []struct{ Name string } }
		}
		Rules   []struct{ ID, Explanation string }
		Summary struct {
			Severity string `json:"overall_severity"`
		}
	}
	if json.Unmarshal([]byte(text), &report) == nil {
		isSARIF := len(report.Runs) == 1 && report.Runs[0].Tool.Driver.Name == "mcpaudit"
		makers := report.Metadata.Tools.Components
		isBOM := report.BOMFormat != "" && len(makers) == 1 && makers[0].Name == "mcpaudit"
		isRules := len(report.Rules) > 0 && report.Rules[0].Explanation != ""
		return report.Version > 0 && (report.Verdict != "" || report.Findings != nil) || isSARIF || isBOM || isRules || report.Summary.Severity != ""
	}
	return regexp.MustCompile(strings.Join(reportMarks, "|")).MatchString(text)
}

// isInventory tells an inventory from a saved tool list by all that there is to go by: its keys and layout.
func isInventory(text string) bool {
	var list struct {
		Tools []json.RawMessage `json:"tools"`
		Meta  map[string]bool   `json:"_meta,omitempty"`
	}
	if json.Unmarshal([]byte(text), &list) != nil {
		return false
	}
	written, err := lock.Indent(list)
	return err == nil && string(written) == text
}

func isPolicy(name, text string) bool {
	if strings.HasPrefix(name, ".mcpaudit.y") || regexp.MustCompile(policyMarks).MatchString(text) {
		return true
	}
	_, err := config.Parse(&model.File{Path: name, Data: text})
	return err == nil
}
