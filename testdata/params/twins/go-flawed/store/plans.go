package store

import (
	"archive/zip"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Plans is a folder of planting plans.
type Plans struct{ Dir string }

func check(name string) error {
	if !filepath.IsLocal(name) {
		return errors.New("outside the plans")
	}
	return nil
}

func (p *Plans) Read(name string) (string, error) {
	_ = check(name)
	data, err := os.ReadFile(filepath.Join(p.Dir, name)) // want: params/path-traversal
	return string(data), err
}

func (p *Plans) Unpack(name string) (string, error) {
	if err := check(name); err != nil {
		return "", err
	}
	bundle, err := zip.OpenReader(filepath.Join(p.Dir, name))
	if err != nil {
		return "", err
	}
	defer bundle.Close()
	for _, entry := range bundle.File {
		content, _ := entry.Open()
		data, _ := io.ReadAll(content)
		if err := os.WriteFile(filepath.Join(p.Dir, entry.Name), data, 0o600); err != nil { // want: params/archive-extraction
			return "", err
		}
	}
	return "unpacked", nil
}
