package calls

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// Each name below is also met by a wider row, which must not win.
func TestNarrowRowsWin(t *testing.T) {
	for language, effects := range map[ir.Language]map[string]string{
		"python": {
			"git.Repo().git.diff":                "process",
			"httpx.AsyncClient().stream":         "network",
			"sqlite3.connect().cursor().execute": "db",
			"boto3.client().send_email":          "message",
			"boto3.client().get_paginator":       "none",
			"yaml.unsafe_load":                   "code",
			"openai.OpenAI":                      "none",
			"openai.OpenAI().responses.create":   "network",
		},
		"go": {
			"os.RemoveAll":                 "file-delete",
			"os.Getpid":                    "none",
			"database.sql.DB().QueryRow":   "db",
			"slack-go.slack.MsgOptionText": "none",
		},
		"javascript": {
			"axios":                       "network",
			"axios.isAxiosError":          "none",
			"fs.promises.rm":              "file-delete",
			"pg.Pool().connect().query":   "db",
			"resend.Resend().emails.send": "message",
			"cdp().Runtime.evaluate":      "code",
		},
	} {
		for name, want := range effects {
			if row := NewRoot(language).Parse(name).Row(); row == nil || row.Effect != want {
				t.Errorf("%s: got %+v, want effect %s", name, row, want)
			}
		}
	}
}

func TestRowsAreWellFormed(t *testing.T) {
	effects := strings.Fields("none file-read file-write file-delete network process code db db-read db-write " +
		"message env secret-read persistence self-modify opaque")
	for _, language := range []ir.Language{"python", "javascript", "go"} {
		index := load(language)
		for _, group := range []map[string][]pattern{index.byLast, index.byFirst} {
			for _, patterns := range group {
				for _, p := range patterns {
					row := p.row
					row.once.Do(row.parse)
					if len(row.attributes) == 0 || len(row.Unknown) > 0 || row.Effect != "" && !slices.Contains(effects, row.Effect) {
						t.Errorf("%s %s: bad attributes %v", language, p.glob, row.attributes)
					}
				}
			}
		}
	}
}
