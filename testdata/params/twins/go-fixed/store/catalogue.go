package store

import (
	"database/sql"
	"fmt"
	"regexp"
)

// A Catalogue lists plants.
type Catalogue struct{ db *sql.DB }

func OpenCatalogue() *Catalogue {
	db, _ := sql.Open("sqlite", "/srv/plants.db")
	return &Catalogue{db}
}

var identifier = regexp.MustCompile(`^[a-z_]+$`)

func (c *Catalogue) Count(table string) (count string, err error) {
	if !identifier.MatchString(table) {
		return "", fmt.Errorf("no table is called %q", table)
	}
	err = c.db.QueryRow(fmt.Sprintf("SELECT count(*) FROM %s", table)).Scan(&count)
	return count, err
}

func (c *Catalogue) Find(name string) (found string, err error) {
	err = c.db.QueryRow("SELECT bed FROM plants WHERE name = ?", name).Scan(&found)
	return found, err
}
