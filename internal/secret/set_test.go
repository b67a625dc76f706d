package secret

import (
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

func spanOf(file *model.File, part string) model.Span {
	start := strings.Index(file.Data, part)
	return model.Span{File: file, Start: start, End: start + len(part)}
}

func collected(text string) (*Set, *model.File) {
	file := &model.File{Data: text}
	return Collect([]*model.File{file}, nil), file
}

func TestAWindowCannotCutASecretFree(t *testing.T) {
	s, file := collected(`api_key = "` + random + `" # ours`)
	for part, want := range map[string]string{
		random[4:12]:        Mask,
		`= "` + random[:6]:  `= "` + Mask,
		random[12:] + `" #`: Mask + `" #`,
		"api_key":           "api_key",
	} {
		if got := s.Quote(spanOf(file, part)); got != want {
			t.Errorf("%q is shown as %q, want %q", part, got, want)
		}
	}
}

func TestACredentialIsHiddenEverywhere(t *testing.T) {
	s, file := collected(`sign(claims, "bluebell9"); check(reply, "bluebell9"); pin("abc", "abc")`)
	s.AddCredentials([]model.Span{spanOf(file, `sign(claims, "bluebell9")`), spanOf(file, `"abc"`)})
	want := `sign(claims, "[redacted]"); check(reply, "[redacted]"); pin("[redacted]", "abc")`
	if got := s.Quote(spanOf(file, file.Data)); got != want {
		t.Errorf("got %s", got)
	}
	if got := s.Redact("signs with bluebell9"); got != "signs with "+Mask {
		t.Errorf("got %s", got)
	}
}

func TestShorteningLeavesNoHeadOfASecret(t *testing.T) {
	s, _ := collected(`api_key = "` + random + `"`)
	text := "as " + random + " today"
	for limit := range len(text) {
		if got := s.Redact(s.Shorten(text, limit)); strings.Contains(got, random[:2]) {
			t.Errorf("at %d bytes: %s", limit, got)
		}
	}
}

func TestOnlyStrongSecretsAreHashed(t *testing.T) {
	s, _ := collected("")
	if got := s.Hashable("", "postgres://ada:rake7@example.com/ "+token); got != "postgres://ada:"+Mask+"@example.com/ "+token {
		t.Errorf("got %s", got)
	}
}

func TestSettings(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"DB_PASSWORD", "green gate key", Mask},
		{"X-Session", "meadowlark", Mask},
		{"", "https://example.com/s/" + random + "/mcp", "https://example.com/s/" + Mask + "/mcp"},
		{"", "ada:r/ke7@tcp(example.com:3306)/beds", "ada:" + Mask + "@tcp(example.com:3306)/beds"},
		{"REQUIRE_AUTH", "false", "false"},
		{"--auth", "none", "none"},
		{"SERVICE_CREDENTIALS", "/keys/reader.json", "/keys/reader.json"},
		{"API_KEY", "${GARDEN_KEY}", "${GARDEN_KEY}"},
		{"REGION", "eu-west-1", "eu-west-1"},
		{"", "garden-mcp@1.2.3", "garden-mcp@1.2.3"},
	} {
		if got := (*Set)(nil).Setting(c.name, c.value); got != c.want {
			t.Errorf("%s=%s is shown as %s", c.name, c.value, got)
		}
	}
}
