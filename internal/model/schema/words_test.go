package schema

import (
	"slices"
	"strings"
	"testing"
	"testing/quick"
)

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"getHTTPProxy_url": "get http proxy url",
		"imageURLs":        "image urls",
		"AWSAssets":        "aws assets",
		"X-API-Key":        "x api key",
		"größeÄndern v2":   "größe ändern v2",
		"a\xffb":           "a b",
	} {
		if got := strings.Join(Words(text), " "); got != want {
			t.Errorf("Words(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWordsAreNeverEmpty(t *testing.T) {
	if err := quick.Check(func(text []byte) bool { return !slices.Contains(Words(string(text)), "") }, nil); err != nil {
		t.Error(err)
	}
}
