package main

import (
	"cmp"
	"errors"
	"io"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/render"
	"github.com/mcpaudit/mcpaudit/sarif"
)

type renderer func(io.Writer, mcpaudit.Report, render.Options) error

// reportFormats start with the default.
var reportFormats = []string{"text", "json", "sarif", "markdown", "html", "baseline", "github", "cyclonedx"}

// gate runs an audit, writes its report and sets the exit code.
func (a *app) gate(audit func(mcpaudit.Options) (mcpaudit.Report, error)) error {
	write, err := a.renderer()
	if err != nil {
		return err
	}
	level, err := config.ParseSeverity(cmp.Or(a.failOn, string(mcpaudit.Low)))
	if err != nil {
		return err
	}
	report, err := observed(a, audit)
	if err != nil {
		return err
	}
	if err := a.spareRead(report.Audit.Read); err != nil {
		return err
	}
	if err := a.spareBaselines(report.Audit.Baselines...); err != nil {
		return err
	}
	failOn := mcpaudit.Severity(level.String())
	if a.failOn == "" {
		failOn = cmp.Or(report.Audit.FailOn, failOn)
	} else if failOn != mcpaudit.Low {
		report.Audit.Options = append(report.Audit.Options, mcpaudit.Setting{Name: "fail-on", Value: string(failOn)})
	}
	a.exitCode = exitCode(report, failOn)

	err = a.emit(func(w io.Writer, style render.Options) error { return write(w, report, style) })
	if err != nil || !a.writesFile() {
		return err
	}
	return render.Summary(a.stderr, report, a.style(a.stderr))
}

// observed calls the Go API with the options that the flags give, and shows its progress.
func observed[Result any](a *app, call func(mcpaudit.Options) (Result, error)) (result Result, err error) {
	options, err := a.auditOptions()
	if err != nil {
		return result, err
	}
	options.Stdin = a.stdin
	if isTerminal(a.stderr) {
		line := startProgress(a.stderr, progressDelay)
		defer line.stop()
		options.Progress = line.set
	}
	return call(options)
}

func (a *app) renderer() (renderer, error) {
	format, err := a.chooseFormat(reportFormats...)
	switch {
	case err != nil:
		return nil, err
	case a.outputJSON && a.format != "":
		return nil, errors.New("--output-json is a format of its own: leave out --format")
	case a.outputJSON:
		return render.Legacy, nil
	}
	return map[string]renderer{
		"text":      render.Text,
		"json":      render.JSON,
		"markdown":  render.Markdown,
		"html":      render.HTML,
		"baseline":  render.Baseline,
		"github":    render.GitHub,
		"cyclonedx": render.CycloneDX,
		"sarif":     func(w io.Writer, report mcpaudit.Report, _ render.Options) error { return sarif.Write(w, report) },
	}[format], nil
}

func exitCode(report mcpaudit.Report, failOn mcpaudit.Severity) int {
	switch {
	case report.Verdict == mcpaudit.Clean || !report.Findings[0].Severity.AtLeast(failOn):
		return exitClean
	case report.Verdict == mcpaudit.Review:
		return exitReview
	}
	return exitReject
}
