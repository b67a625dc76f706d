package config

import (
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

func TestABadRowNamesItsLine(t *testing.T) {
	for row, want := range map[string]string{
		"kit.get efect=network":                               `did you mean "effect"?`,
		"kit.get effect=netwrk":                               `did you mean "network"?`,
		"kit.get effect=none tag=log":                         `unknown attribute "tag"`,
		"kit.get gives=exit":                                  `unknown gives "exit"`,
		"kit.get effect=none effect=network":                  "is repeated",
		"kit.get effect = none":                               "unknown attribute",
		"kit.get effect=network, url=0":                       "unknown effect",
		"kit.get effect=network url=0,":                       "is not a position",
		"kit.get effect=network url=-1":                       "is not a position",
		"kit.get effect=network url=":                         "is not a position",
		"kit.get effect=network host=https://a.test":          "is not a host",
		"kit.get effect=network method=get":                   "unknown method",
		"kit.get url=0":                                       "needs effect=",
		"kit.get effect=file-read host=a.test":                "need effect=network",
		"kit.get role=tool effect=none":                       "stands alone",
		"kit.get":                                             "needs a name and an attribute",
		"effect=none":                                         "needs a name and an attribute",
		"kit.a effect=none\n      kit.b effect=none":          "the names come first",
		"kit.a, kit.b effect=none":                            "is not a name",
		"kit.get(url) effect=none":                            "is not a name",
		"kit.{get effect=none":                                "is not a name",
		"kit.\u200bget effect=none":                           "is not a name",
		"'?.get effect=none'":                                 "starts with its module",
		"'**.system effect=none'":                             "starts with its module",
		"kit.get: effect=none":                                "a row is one text",
		"kit.{first,b} effect=none":                           "has a row already",
		"kit." + strings.Repeat("{a,b}", 40) + " effect=none": "more than 256 names",
	} {
		text := "version: 1\nlibraries:\n  python:\n    - kit.first effect=none\n    - " + row
		if _, err := Parse(&model.File{Path: "c.yml", Data: text}); err == nil || !strings.HasPrefix(err.Error(), "c.yml:5:7: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", row, err, want)
		}
	}
}
