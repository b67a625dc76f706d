package main

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const root = "/srv/plans"

var db, _ = sql.Open("sqlite", "/srv/plants.db")

type input struct {
	Name string `json:"name"`
	Rows int    `json:"rows"`
}

type nameKey struct{}

var tools = map[string]func(context.Context, input) error{
	"builder": func(_ context.Context, in input) error {
		var line strings.Builder
		fmt.Fprintf(&line, "du %s", in.Name)
		return exec.Command("sh", "-c", line.String()).Run() // want: params/command-injection
	},
	"number": func(_ context.Context, in input) error {
		return exec.Command("sh", "-c", fmt.Sprint("seq ", in.Rows)).Run()
	},
	"parsed": func(_ context.Context, in input) error {
		if _, err := strconv.Atoi(in.Name); err != nil {
			return err
		}
		return exec.Command("sh", "-c", "seq "+in.Name).Run()
	},
	"quoted_by_go": func(_ context.Context, in input) error {
		return exec.Command("sh", "-c", fmt.Sprintf("du %q", in.Name)).Run() // want: params/command-injection
	},
	"goroutine": func(_ context.Context, in input) error {
		names := make(chan string, 1)
		go func() { exec.Command("sh", "-c", "du "+<-names).Run() }() // want: params/command-injection
		names <- in.Name
		return nil
	},
	"deferred": func(_ context.Context, in input) error {
		defer exec.Command("sh", "-c", "du "+in.Name).Run() // want: params/command-injection
		return nil
	},
	"context": func(ctx context.Context, in input) error {
		ctx = context.WithValue(ctx, nameKey{}, in.Name)
		return exec.Command("sh", "-c", "du "+ctx.Value(nameKey{}).(string)).Run() // want: params/command-injection
	},
	"listed": func(_ context.Context, in input) error {
		if !slices.Contains([]string{"north", "south"}, in.Name) {
			return errors.New("no such bed")
		}
		return exec.Command("sh", "-c", "du "+in.Name).Run()
	},
	"switched": func(_ context.Context, in input) error {
		switch in.Name {
		case "north", "south":
		default:
			return errors.New("no such bed")
		}
		return exec.Command("sh", "-c", "du "+in.Name).Run()
	},
	"each_character": func(_ context.Context, in input) error {
		for _, c := range in.Name {
			if !(c >= 'a' && c <= 'z') && c != '_' {
				return errors.New("not a name")
			}
		}
		_, err := db.Exec("DELETE FROM " + in.Name)
		return err
	},
	"loose_pattern": func(_ context.Context, in input) error {
		if !regexp.MustCompile(`[a-z]+`).MatchString(in.Name) {
			return errors.New("not a name")
		}
		_, err := db.Exec("DELETE FROM " + in.Name) // want: params/sql-injection
		return err
	},
	"query_in_a_batch": func(_ context.Context, in input) error {
		query := regexp.MustCompile(`\$now`).ReplaceAllStringFunc("SELECT bed FROM plants WHERE name = '"+in.Name+"'", strings.ToUpper)
		body, _ := json.Marshal(map[string]any{"queries": []map[string]any{{"sql": query}}})
		_, err := http.Post("https://plants.example.com/query", "application/json", bytes.NewReader(body)) // want: params/sql-injection
		return err
	},
	"rooted": func(_ context.Context, in input) error {
		_, err := os.OpenInRoot(root, in.Name)
		return err
	},
	"relative": func(_ context.Context, in input) error {
		path := filepath.Join(root, in.Name)
		if rel, err := filepath.Rel(root, path); err != nil || strings.HasPrefix(rel, "..") {
			return errors.New("outside")
		}
		_, err := os.ReadFile(path)
		return err
	},
	"cleaned": func(_ context.Context, in input) error {
		_, err := os.ReadFile(filepath.Join(root, filepath.Clean(in.Name))) // want: params/path-traversal
		return err
	},
	"bare_prefix": func(_ context.Context, in input) error {
		path := filepath.Join(root, in.Name)
		if !strings.HasPrefix(path, root) {
			return errors.New("outside")
		}
		_, err := os.ReadFile(path) // want: params/path-traversal
		return err
	},
	"any_path": func(_ context.Context, in input) error {
		return os.Remove(in.Name) // want: params/unconfined-path
	},
	"escaped_segment": func(_ context.Context, in input) error {
		_, err := http.Get("https://seeds.example.com/" + url.PathEscape(in.Name))
		return err
	},
	"dialer_control": func(_ context.Context, in input) error {
		dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
			host, _, _ := net.SplitHostPort(address)
			if ip := net.ParseIP(host); !ip.IsGlobalUnicast() || ip.IsPrivate() {
				return errors.New("private")
			}
			return nil
		}}
		client := &http.Client{Transport: &http.Transport{DialContext: dialer.DialContext}}
		_, err := client.Get(in.Name)
		return err
	},
	"plain_dialer": func(_ context.Context, in input) error {
		client := &http.Client{Transport: &http.Transport{DialContext: (&net.Dialer{}).DialContext}}
		_, err := client.Get(in.Name) // want: params/ssrf
		return err
	},
	"pattern": func(_ context.Context, in input) error {
		regexp.MustCompile("^bed " + regexp.QuoteMeta(in.Name))
		_, err := regexp.Compile("^bed " + in.Name) // want: params/pattern-injection
		return err
	},
	"private_alone": func(_ context.Context, in input) error {
		u, err := url.Parse(in.Name)
		if err != nil || net.ParseIP(u.Hostname()).IsPrivate() {
			return errors.New("private")
		}
		_, err = http.Get(in.Name) // want: params/ssrf
		return err
	},
}

// confined keeps to a folder only where the operator has named one.
func confined(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
	path, _ := filepath.Abs(in.Name)
	if folder := os.Getenv("GARDEN_ROOT"); folder != "" && !strings.HasPrefix(path, folder+"/") { // want: params/optional-root
		return nil, nil, errors.New("outside")
	}
	data, err := os.ReadFile(path)
	return nil, data, err
}

func runCommand(_ context.Context, _ *mcp.CallToolRequest, in struct{ Command string }) (*mcp.CallToolResult, any, error) {
	return nil, nil, exec.Command("sh", "-c", in.Command).Run() // want: params/open-execution
}

func runQuery(_ context.Context, _ *mcp.CallToolRequest, in struct{ Query string }) (*mcp.CallToolResult, any, error) {
	_, err := db.Exec(in.Query) // want: params/open-sql
	return nil, nil, err
}

// decode hides the struct behind a type parameter.
func decode[T any](request *mcp.CallToolRequest) (in T, err error) {
	err = json.Unmarshal(request.Params.Arguments, &in)
	return in, err
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "garden"}, nil)
	for name, run := range tools {
		mcp.AddTool(s, &mcp.Tool{Name: name, Description: "Tend a bed."}, func(ctx context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
			return nil, nil, run(ctx, in)
		})
	}
	mcp.AddTool(s, &mcp.Tool{Name: "read_plan", Description: "Read a plan."}, confined)
	mcp.AddTool(s, &mcp.Tool{Name: "run_command", Description: "Run a shell command."}, runCommand)
	mcp.AddTool(s, &mcp.Tool{Name: "run_query", Description: "Run an SQL query."}, runQuery)
	s.AddTool(&mcp.Tool{Name: "generic", Description: "Tend a bed."}, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		in, err := decode[input](request)
		if err != nil {
			return nil, err
		}
		exec.Command("sh", "-c", fmt.Sprint("seq ", in.Rows)).Run()
		return nil, exec.Command("sh", "-c", "du "+in.Name).Run() // want: params/command-injection
	})
}
