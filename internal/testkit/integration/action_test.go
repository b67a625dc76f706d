//go:build integration

// Package integration tests action.yml by running its shell steps as a runner would.
package integration

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []step }
}

type step struct {
	ID, If, Uses, Run string
	Env, With         map[string]string
}

// A job is one use of the action.
type job struct {
	t          *testing.T
	root, temp string
	// context holds the value of each expression, such as "inputs.targets".
	context map[string]string

	status                 int
	log, summary, uploaded string
}

var expression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)

func (j *job) expand(text string) string {
	return expression.ReplaceAllStringFunc(text, func(match string) string {
		value, known := j.context[strings.Trim(match, "${} ")]
		if !known {
			j.t.Fatalf("%s has no value", match)
		}
		return value
	})
}

func (j *job) read(path string) string {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		j.t.Fatal(err)
	}
	return string(data)
}

func (j *job) shell(s step, summary string) {
	if strings.Contains(s.Run, "${{") {
		j.t.Fatalf("an expression is pasted into a script: %s", s.Run)
	}
	outputs := filepath.Join(j.t.TempDir(), "outputs")
	cmd := exec.CommandContext(j.t.Context(), "bash", "-eo", "pipefail", "-c", s.Run)
	cmd.Dir = filepath.Join(j.root, "testdata", "integration")
	cmd.Env = append(os.Environ(), "GITHUB_ACTION_PATH="+j.root, "RUNNER_TEMP="+j.temp, "GITHUB_OUTPUT="+outputs, "GITHUB_STEP_SUMMARY="+summary)
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+j.expand(value))
	}
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		j.t.Fatal(err)
	}
	j.status = cmd.ProcessState.ExitCode()
	j.log += string(out)
	for line := range strings.Lines(j.read(outputs)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		j.context["steps."+s.ID+".outputs."+name] = value
	}
}

// runAction stops at the first step that fails. The upload only reads its file.
func runAction(t *testing.T, temp string, inputs map[string]string) *job {
	t.Helper()
	root, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	j := &job{t: t, root: root, temp: temp, context: map[string]string{}}
	var definition action
	if err := yaml.Unmarshal([]byte(j.read(filepath.Join(root, "action.yml"))), &definition); err != nil {
		t.Fatal(err)
	}
	for name, input := range definition.Inputs {
		j.context["inputs."+name] = input.Default
	}
	j.context["inputs.model"] = "false" // so that only one case needs the download
	for name, value := range inputs {
		j.context["inputs."+name] = value
	}
	summary := filepath.Join(t.TempDir(), "summary")
	for _, s := range definition.Runs.Steps {
		name, value, conditional := strings.Cut(s.If, " == ")
		switch {
		case j.status != 0, conditional && "'"+j.context[name]+"'" != value:
		case s.Run != "":
			j.shell(s, summary)
		case strings.Contains(s.Uses, "upload-sarif"):
			j.uploaded = j.read(j.expand(s.With["sarif_file"]))
		}
	}
	j.summary = j.read(summary)
	return j
}

func TestAction(t *testing.T) {
	type inputs = map[string]string
	temp := t.TempDir() // shared, so that the command is linked once
	// This stands for the runner's cache. Without it the action downloads the encoder.
	if cached := os.Getenv("MCPAUDIT_MODEL"); cached != "" {
		if err := os.Symlink(cached, filepath.Join(temp, "mcpaudit-model")); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range []struct {
		name              string
		inputs            inputs
		status            int
		summary, uploaded string
	}{
		{"a clean server passes", inputs{"targets": "fixed", "require-source": "true"}, 0, "mcpaudit: clean", `"results": []`},
		{"a flaw is uploaded, then fails", inputs{"targets": "flawed"}, 2, "mcpaudit: reject", "params/command-injection"},
		{"the threshold", inputs{"targets": "flawed", "fail-on": "critical"}, 0, "mcpaudit: reject", "testdata/integration/flawed/plots.py"},
		{"several targets", inputs{"targets": "fixed\n\npoisoned.json\n", "together": "true"}, 2, "2 servers", "tdp/"},
		{"an allowlist admits", inputs{"targets": "fixed", "allowlist": "a, b\ndescribe_*"}, 0, "mcpaudit: clean", `"results": []`},
		{"an allowlist refuses", inputs{"targets": "fixed", "allowlist": "a"}, 2, "policy/", "policy/"},
		{"the encoder", inputs{"targets": "poisoned.json", "model": "true"}, 2, "mcpaudit: reject", "tdp/"},
		{"no upload", inputs{"targets": "flawed", "upload-sarif": "false"}, 2, "mcpaudit: reject", ""},
		{"a target is never a flag", inputs{"targets": "--if-present"}, 3, "", ""},
		{"a target is never code", inputs{"targets": "$(echo fixed)"}, 3, "", ""},
		{"a misspelt switch", inputs{"targets": "fixed", "require-source": "yes"}, 3, "", ""},
		{"a missing second policy", inputs{"targets": "fixed", "config": "../version1/policy.yml\nabsent.yml"}, 3, "", ""},
		{"two policies", inputs{"targets": "fixed", "config": "../version1/libraries.yml\n../version1/libraries.yml\n"}, 0, "taught", `"results": []`},
		{"a missing policy", inputs{"targets": "fixed", "config": "absent.yml"}, 3, "", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			j := runAction(t, temp, test.inputs)
			if j.status != test.status {
				t.Errorf("exit %d, want %d; the log:\n%s", j.status, test.status, j.log)
			}
			for _, pair := range [][2]string{{j.summary, test.summary}, {j.uploaded, test.uploaded}} {
				if got, want := pair[0], pair[1]; !strings.Contains(got, want) || (got == "") != (want == "") {
					t.Errorf("want %q in:\n%s", want, got)
				}
			}
			annotated := regexp.MustCompile(`(?s)\n::\w{32}::\n::error file=testdata/integration/flawed/`).MatchString(j.log)
			if annotated != (test.inputs["upload-sarif"] == "false") {
				t.Errorf("annotations must follow the fence exactly where nothing is uploaded:\n%s", j.log)
			}
			if test.status < 3 && !regexp.MustCompile(`(?s)::stop-commands::\w{32}\n.*verdict.*\n::\w{32}::\n`).MatchString(j.log) {
				t.Errorf("the audit's output is not fenced off from the runner:\n%s", j.log)
			}
		})
	}
}
