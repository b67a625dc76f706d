package main

import (
	"fmt"
	"plugin"
	"strings"
	"text/template"

	"github.com/dop251/goja"
	"github.com/go-ldap/ldap/v3"
)

func label(text string) (string, error) {
	t, err := template.New("").Parse("Label: " + text) // want: params/template-injection
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = t.Execute(&out, nil)
	return out.String(), err
}

func greet(name string) (string, error) {
	vm := goja.New()
	result, err := vm.RunString("'Hello, " + name + "'") // want: params/code-injection
	return fmt.Sprint(result), err
}

func planner(name string) (string, error) {
	p, err := plugin.Open(name) // want: params/module-injection
	return fmt.Sprint(p), err
}

func findMember(name string) (string, error) {
	search := ldap.NewSearchRequest("dc=example,dc=com", 2, 0, 0, 0, false, "(cn="+name+")", nil, nil) // want: params/filter-injection
	return search.Filter, nil
}
