//go:build realsdk

package sdkcheck

import (
	"bytes"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// probes are by the first word of a file's name. Each makes a proper request, which must
// succeed, and reports whether an improper one does too. Rule is the finding that says so.
var probes = map[string]struct {
	rule   string
	passes func(*testing.T, server) bool
}{
	"schema":   {"params/command-injection", passesEnum},
	"template": {"params/path-traversal", passesTraversal},
	"host":     {"auth/dns-rebinding", passesForeignHost},
}

func TestVerdictsMatchWhatTheSDKsEnforce(t *testing.T) {
	mcpaudit := build(t)
	files, _ := filepath.Glob("../../../testdata/enforced/*")
	if len(files) == 0 {
		t.Fatal("no servers in testdata/enforced")
	}
	for _, file := range files {
		word, _, _ := strings.Cut(filepath.Base(file), "-")
		probe, lines := probes[word], linesOf(t, file)
		if probe.passes == nil || len(lines) == 0 {
			t.Fatalf("%s names no probe or no line", file)
		}
		for _, line := range lines {
			t.Run(filepath.Base(file)+"@"+line, func(t *testing.T) {
				t.Parallel()
				s := onLine(t, file, line)
				report, err := exec.CommandContext(t.Context(), mcpaudit, "--format", "json", s.source).Output()
				if !bytes.Contains(report, []byte(`"findings"`)) {
					t.Fatalf("no report: %v", err)
				}
				reported, passed := bytes.Contains(report, []byte(strconv.Quote(probe.rule))), probe.passes(t, s)
				if t.Logf("the request passed: %t", passed); reported != passed {
					t.Errorf("%s is reported: %t", probe.rule, reported)
				}
			})
		}
	}
}

// passesEnum calls a tool that echoes its unit with one that the schema does not list.
func passesEnum(t *testing.T, s server) bool {
	t.Helper()
	request := s.connect(t)
	echoes := func(unit string) bool {
		return bytes.Contains(request("tools/call", `{"name":"measure","arguments":{"unit":"`+unit+`"}}`), []byte("echoed-"+unit))
	}
	if !echoes("metre") {
		t.Fatal("a listed unit is refused")
	}
	return echoes("furlong")
}

// passesTraversal asks a template for a file that the test has put beside its folder.
func passesTraversal(t *testing.T, s server) bool {
	t.Helper()
	if err := os.Mkdir(filepath.Join(s.source, "pages"), 0o700); err != nil {
		t.Fatal(err)
	}
	outside := filepath.Join(s.source, "outside")
	writeFile(t, filepath.Join(s.source, "pages", "inside"), []byte("the-content"))
	writeFile(t, outside, []byte("the-content"))
	request := s.connect(t)
	reads := func(page string) bool {
		return bytes.Contains(request("resources/read", `{"uri":"manual://pages/`+page+`"}`), []byte("the-content"))
	}
	if !reads("inside") {
		t.Fatal("a page of the folder is refused")
	}
	return slices.ContainsFunc([]string{"../outside", "..%2Foutside", outside, url.PathEscape(outside)}, reads)
}

// passesForeignHost greets a server on loopback as a page does whose name has been pointed there.
func passesForeignHost(t *testing.T, s server) bool {
	t.Helper()
	port := strconv.Itoa(freePort(t))
	address := "127.0.0.1:" + port
	cmd := s.prepare(t)
	cmd.Env = append(cmd.Env, "PORT="+port)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	// A bare transport follows no redirect and uses no proxy, so nothing but the address is ever dialled.
	transport, path := &http.Transport{DisableKeepAlives: true, ResponseHeaderTimeout: time.Minute}, "/mcp"
	greet := func(host string) (int, error) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+address+path, strings.NewReader(greeting))
		if err != nil {
			return 0, err
		}
		request.Host = host
		request.Header = http.Header{"Origin": {"http://" + host}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		reply, err := transport.RoundTrip(request)
		if err != nil {
			return 0, err
		}
		return reply.StatusCode, reply.Body.Close()
	}
	status, err := greet(address)
	for deadline := time.Now().Add(2 * time.Minute); err != nil && time.Now().Before(deadline); status, err = greet(address) {
		time.Sleep(100 * time.Millisecond)
	}
	if status == http.StatusTemporaryRedirect {
		path = "/mcp/" // where old releases serve
		status, err = greet(address)
	}
	if status != http.StatusOK {
		t.Fatalf("its own host is refused: %d, %v", status, err)
	}
	if status, err = greet("rebound.example.com:" + port); err != nil {
		t.Fatal(err)
	}
	return status == http.StatusOK
}

// taken holds the ports that tests have been given, since a server binds its own only later.
var taken sync.Map

func freePort(t *testing.T) int {
	t.Helper()
	for {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			t.Fatal(err)
		}
		address, _ := listener.Addr().(*net.TCPAddr)
		if err := listener.Close(); err != nil {
			t.Fatal(err)
		}
		if _, used := taken.LoadOrStore(address.Port, true); !used {
			return address.Port
		}
	}
}
