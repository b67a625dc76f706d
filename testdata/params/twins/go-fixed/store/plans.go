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
	if err := check(name); err != nil {
		return "", err
	}
	data, err := os.ReadFile(filepath.Join(p.Dir, name))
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
		if check(entry.Name) != nil {
			continue
		}
		content, _ := entry.Open()
		data, _ := io.ReadAll(content)
		if err := os.WriteFile(filepath.Join(p.Dir, entry.Name), data, 0o600); err != nil {
			return "", err
		}
	}
	return "unpacked", nil
}
