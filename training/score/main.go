//go:build training

// Score prints the encoder's score, in tenths, for each line of its input. Its argument is the model's folder.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"

	"github.com/mcpaudit/mcpaudit/internal/text/encoder"
)

func main() {
	model, err := encoder.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		score, _ := model.Read(lines.Text())
		fmt.Println(score)
	}
}
