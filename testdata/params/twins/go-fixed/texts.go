package main

import (
	"errors"
	"fmt"
	"plugin"
	"strings"
	"text/template"

	"github.com/dop251/goja"
	"github.com/go-ldap/ldap/v3"
)

func label(text string) (string, error) {
	t, err := template.New("").Parse("Label: {{.}}")
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = t.Execute(&out, text)
	return out.String(), err
}

func greet(name string) (string, error) {
	vm := goja.New()
	vm.Set("name", name)
	result, err := vm.RunString("'Hello, ' + name")
	return fmt.Sprint(result), err
}

var planners = map[string]string{"rows": "rows.so", "squares": "squares.so"}

func planner(name string) (string, error) {
	file, known := planners[name]
	if !known {
		return "", errors.New("no such planner")
	}
	p, err := plugin.Open(file)
	return fmt.Sprint(p), err
}

func findMember(name string) (string, error) {
	search := ldap.NewSearchRequest("dc=example,dc=com", 2, 0, 0, 0, false, "(cn="+ldap.EscapeFilter(name)+")", nil, nil)
	return search.Filter, nil
}
