package render

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	cdx "github.com/CycloneDX/cyclonedx-go"
	"github.com/package-url/packageurl-go"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

// CycloneDX writes a document of version 1.6. A server is a component that depends on its swept
// dependencies and on a service, whose parts are its tools. A finding that stands is a vulnerability.
// It has no time and no serial number, so that the same input gives the same bytes.
func CycloneDX(w io.Writer, report mcpaudit.Report, _ Options) error {
	var (
		components      []cdx.Component
		services        []cdx.Service
		dependencies    []cdx.Dependency
		vulnerabilities []cdx.Vulnerability
	)
	for i, server := range report.Servers {
		ref := serverRef(i)
		needs := []string{ref + "/tools"}
		components, services = append(components, serverComponent(ref, server)), append(services, toolService(needs[0], server))
		for n, pkg := range packagesUnder(server) {
			needs = append(needs, fmt.Sprintf("%s/dependency-%d", ref, n+1))
			components = append(components, component(needs[n+1], cdx.ComponentTypeLibrary, pkg))
		}
		dependencies = append(dependencies, cdx.Dependency{Ref: ref, Dependencies: &needs})
	}
	for i, finding := range report.Findings {
		vulnerabilities = append(vulnerabilities, vulnerability(fmt.Sprint("finding-", i+1), finding))
	}
	bom := cdx.NewBOM()
	bom.Metadata = &cdx.Metadata{
		Tools:      &cdx.ToolsChoice{Components: &[]cdx.Component{{Type: cdx.ComponentTypeApplication, Name: "mcpaudit", Version: report.Audit.Version}}},
		Properties: auditProperties(report).list(),
	}
	bom.Components, bom.Services, bom.Dependencies, bom.Vulnerabilities = some(components), some(services), some(dependencies), some(vulnerabilities)

	var document bytes.Buffer
	if err := cdx.NewBOMEncoder(&document, cdx.BOMFileFormatJSON).SetPretty(true).SetEscapeHTML(false).EncodeVersion(bom, cdx.SpecVersion1_6); err != nil {
		return err
	}
	_, err := w.Write(escape.JSON(document.Bytes()))
	return err
}

// some returns a list as the library takes it: nil where it is to be left out.
func some[T any](items []T) *[]T {
	if len(items) == 0 {
		return nil
	}
	return &items
}

// properties hold what CycloneDX has no field for. A name may repeat.
type properties []cdx.Property

func (p properties) with(name string, values ...string) properties {
	for _, value := range values {
		if value != "" {
			p = append(p, cdx.Property{Name: "mcpaudit:" + name, Value: value})
		}
	}
	return p
}

func (p properties) list() *[]cdx.Property { return some(p) }

func auditProperties(report mcpaudit.Report) properties {
	p := properties{}.with("verdict", string(report.Verdict)).with("note", report.Audit.Notes...)
	for _, target := range report.Audit.Targets {
		p = p.with("target", target.Path+" "+target.Digest)
	}
	for _, suppressed := range report.Audit.Suppressed {
		p = p.with("suppressed", suppression(suppressed))
	}
	return p
}

func serverRef(index int) string { return fmt.Sprint("server-", index+1) }

func packagesUnder(server mcpaudit.Server) (packages []mcpaudit.Package) {
	if server.Core != nil {
		packages = append(packages, *server.Core)
	}
	for _, dependency := range server.Dependencies {
		packages = append(packages, dependency.Package)
	}
	return packages
}

func component(ref string, kind cdx.ComponentType, pkg mcpaudit.Package) cdx.Component {
	const longestVersion = 1024 // by the schema
	return cdx.Component{BOMRef: ref, Type: kind, Name: pkg.Name, Version: fmt.Sprintf("%.*s", longestVersion, pkg.Version), PackageURL: packageURL(pkg)}
}

// packageURL returns "" for a package of no known ecosystem.
func packageURL(pkg mcpaudit.Package) string {
	folder, name := path.Split(model.PackageKey(pkg.Ecosystem, pkg.Name))
	url := packageurl.PackageURL{Namespace: strings.TrimSuffix(folder, "/"), Name: name, Version: pkg.Version}
	url.Type = map[string]string{
		model.RegistryNPM: packageurl.TypeNPM, model.RegistryPyPI: packageurl.TypePyPi, model.EcosystemGo: packageurl.TypeGolang, model.RegistryOCI: packageurl.TypeDocker,
	}[pkg.Ecosystem]
	if host, rest, _ := strings.Cut(url.Namespace, "/"); url.Type == packageurl.TypeDocker && strings.ContainsAny(host, ".:") {
		url.Namespace, url.Qualifiers = rest, packageurl.Qualifiers{{Key: "repository_url", Value: host}}
	}
	if url.Type == "" || name == "" || strings.Contains(name, "*") {
		return ""
	}
	return url.ToString()
}

func serverComponent(ref string, server mcpaudit.Server) cdx.Component {
	c := component(ref, cdx.ComponentTypeApplication, *cmp.Or(server.Package, &mcpaudit.Package{Name: server.Name}))
	if server.SHA256 != "" {
		c.Hashes = &[]cdx.Hash{{Algorithm: cdx.HashAlgoSHA256, Value: server.SHA256}}
	}
	p := properties{}.with("server", server.Name).with("verdict", string(server.Verdict)).with("kind", server.Kind).with("path", server.Location.Path)
	p = p.with("host", server.Hosts...)
	if changes := server.Changes; changes != nil && changes.Approval != nil {
		p = p.with("approval", changes.Approval.State).with("approval-note", changes.Approval.Note).with("approval-expires", changes.Approval.Expires)
	}
	c.Properties = p.list()
	return c
}

func toolService(ref string, server mcpaudit.Server) cdx.Service {
	p := properties{}.with("tools-complete", strconv.FormatBool(server.ToolsComplete))
	// An address may hold a mask or a variable, which the field for endpoints does not admit.
	for _, remote := range server.Remotes {
		p = p.with("address", remote.URL)
	}
	var tools []cdx.Service
	for i, tool := range server.Tools {
		does := properties{}.with("parameter", tool.Parameters...)
		for _, effect := range tool.Effects {
			does = does.with("effect", effect.Kind+prefixed(": ", effect.Detail))
		}
		tools = append(tools, cdx.Service{BOMRef: fmt.Sprint(ref, "/", i+1), Name: tool.Name, Description: tool.Description, Properties: does.list()})
	}
	return cdx.Service{BOMRef: ref, Name: server.Name, Properties: p.list(), Services: some(tools)}
}

func vulnerability(ref string, finding mcpaudit.Finding) cdx.Vulnerability {
	var affected []cdx.Affects
	for _, index := range finding.ServerIndexes {
		affected = append(affected, cdx.Affects{Ref: serverRef(index)})
	}
	p := properties{}.with("location", position(finding.Location)).with("fingerprint", finding.Fingerprint).with("confidence", finding.Confidence)
	return cdx.Vulnerability{
		BOMRef: ref, ID: finding.Rule, Source: &cdx.Source{Name: "mcpaudit"},
		Ratings:     &[]cdx.VulnerabilityRating{{Severity: cdx.Severity(finding.Severity), Method: cdx.ScoringMethodOther}},
		CWEs:        some(finding.CWE),
		Description: finding.Summary, Detail: finding.Message, Recommendation: finding.Fix,
		Affects:    some(affected),
		Properties: p.with("owasp", finding.OWASP...).with("tool", finding.Tools...).list(),
	}
}
