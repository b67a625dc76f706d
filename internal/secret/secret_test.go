package secret

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// Invented, and put together here so that other scanners pass over this file.
const (
	random = "h3Xn8QwT5r" + "Zk2Vb7LmD4"
	token  = "ghp_" + random + "c9Fy1JsE6uPa0Gd8"
)

func TestIsLiteral(t *testing.T) {
	for _, c := range []struct {
		name, value string
		want        bool
	}{
		{"GARDEN_API_KEY", random, true},
		{"Authorization", "Bearer " + random, true},
		{"--clientSecret", "7c1e9b40d2a85f36" + "e0b7c4a19d83f52e", true},
		{"DB_PASSWORD_2", "tulip-4-bulbs", true},
		{"", token, true},
		{"DATABASE_URL", "postgres://ada:rake7shed@example.com/beds", true},
		{"API_KEY", "${API_KEY:-" + random + "}", true},

		{"", random, false},
		{"PUBLIC_KEY", random, false},
		{"nextPageToken", random, false},
		{"TOKEN_URL", "https://example.com/" + random, false},
		{"MAX_TOKENS", "2048", false},
		{"API_KEY", "${API_KEY}", false},
		{"API_KEY", "${API_KEY:-}", false},
		{"API_KEY", "%API_KEY%", false},
		{"API_KEY", "YOUR_API_KEY_2024", false},
		{"API_KEY", "op://garden/api/credential", false},
		{"API_KEY", "GardenPlannerApiKeyName", false},
		{"TOKEN", "ghp_" + strings.Repeat("x", 36), false},
		{"PASSWORD", "password123", false},
		{"GOOGLE_APPLICATION_CREDENTIALS", "/keys/" + random + ".json", false},
		{"DATABASE_URL", "postgres://postgres:postgres@localhost/beds", false},
	} {
		if got := IsLiteral(c.name, c.value); got != c.want {
			t.Errorf("IsLiteral(%q, %q) = %v", c.name, c.value, got)
		}
	}
}

// Each has "@" where a credential goes.
var contexts = []string{
	`"Authorization": "Bearer @"`,
	`Authorization: Basic @`,
	`api_key = '@'`,
	`const apiKey: string = "@";`,
	`os.getenv("API_TOKEN", "@")`,
	`["--token", "@"]`,
	`{"name": "API_KEY", "value": "@"}`,
	`"{\"x-api-key\": \"@\"}"`,
	`https://example.com/?a=1&access_token=@&b=2`,
	`The token is @ for now`,
	"password:\n  @\nuser: ada",
}

func TestRedact(t *testing.T) {
	for _, context := range contexts {
		if got, want := Redact(strings.Replace(context, "@", random, 1)), strings.Replace(context, "@", Mask, 1); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	const label = "RSA PRIVATE" + " KEY-----"
	for text, want := range map[string]string{
		"curl -u al:" + random + " a":       "curl -u al:" + Mask + " a",
		"curl -u al:rake7shed a":            "curl -u al:" + Mask + " a",
		`["curl", "--user", "al:tulips"]`:   `["curl", "--user", "al:` + Mask + `"]`,
		"curl -u al:$WORD a":                "curl -u al:$WORD a",
		"docker run --user=al:staff a":      "docker run --user=al:staff a",
		"mysqldump -u al -prake7shed beds":  "mysqldump -u al -p" + Mask + " beds",
		"mysql -p beds2":                    "mysql -p beds2",
		"sshpass -p 'rake7shed' ssh a":      "sshpass -p '" + Mask + "' ssh a",
		"docker run mongo -p 27017:27017":   "docker run mongo -p 27017:27017",
		"docker run -u 1000:1000 a":         "docker run -u 1000:1000 a",
		"use " + token + ".":                "use " + Mask + ".",
		"redis://:hunter@example.com:6379/": "redis://:" + Mask + "@example.com:6379/",
		"-----BEGIN " + label + "\n" + random + random + "\n-----END " + label: "-----BEGIN " + label + Mask + "-----END " + label,
	} {
		if got := Redact(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRedactLeavesCodeAndProse(t *testing.T) {
	for _, text := range []string{
		`token = self.credentials.refresh_access_token()`,
		`const key = crypto.createHash("sha256").update(base64UrlEncode(x))`,
		`password = base64.b64decode(stored)`,
		`headers = {"Authorization": f"Bearer {settings.oauth2_token}"}`,
		`Pass the key of the issue, such as GARDEN-1234, to get_issue_v2.`,
		`commit 7c1e9b40d2a85f36e0b7c4a19d83f52e7c1e9b40 by git@example.com`,
	} {
		if got := Redact(text); got != text {
			t.Errorf("got %s", got)
		}
	}
}

func TestGeneratedKeysAreRecognised(t *testing.T) {
	const trials = 2000
	source := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{
		"0123456789abcdef",
		"0123456789abcdefghijklmnopqrstuvwxyz",
		"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
		"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+/",
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
	} {
		missed := 0
		for range trials {
			key := make([]byte, 32)
			for i := range key {
				key[i] = alphabet[source.IntN(len(alphabet))]
			}
			if !IsLiteral("API_KEY", string(key)) || Redact(`key="`+string(key)+`"`) != `key="`+Mask+`"` {
				missed++
			}
		}
		if missed > trials/50 {
			t.Errorf("missed %d of %d keys of %s", missed, trials, alphabet)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, context := range contexts {
		f.Add(strings.Replace(context, "@", random, 1))
	}
	f.Add("a://b:c@d -----BEGIN PRIVATE KEY----- " + token)
	f.Fuzz(func(t *testing.T, text string) {
		IsLiteral("password", text)
		done := 0
		for _, found := range union(inSetting("", text)) {
			if found.Start < done || found.Start > found.End || found.End > len(text) {
				t.Fatalf("range %v after %d", found, done)
			}
			done = found.End
		}
	})
}

func BenchmarkFind(b *testing.B) {
	for name, unit := range map[string]string{
		"code":        "const apiResult = await client.fetchItems({ page_size: 20, token }); // The key is read once.\n",
		"overlapping": "key=",
	} {
		b.Run(name, func(b *testing.B) {
			text := strings.Repeat(unit, 1<<20/len(unit))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				possible(text)
			}
		})
	}
}
