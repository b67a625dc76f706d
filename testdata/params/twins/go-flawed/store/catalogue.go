package store

import (
	"database/sql"
	"fmt"
)

// A Catalogue lists plants.
type Catalogue struct{ db *sql.DB }

func OpenCatalogue() *Catalogue {
	db, _ := sql.Open("sqlite", "/srv/plants.db")
	return &Catalogue{db}
}

func (c *Catalogue) Count(table string) (count string, err error) {
	err = c.db.QueryRow(fmt.Sprintf("SELECT count(*) FROM %s", table)).Scan(&count) // want: params/sql-injection
	return count, err
}

func (c *Catalogue) Find(name string) (found string, err error) {
	err = c.db.QueryRow("SELECT bed FROM plants WHERE name = '" + name + "'").Scan(&found) // want: params/sql-injection
	return found, err
}
