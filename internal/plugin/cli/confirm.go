package cli

import (
	"bufio"
	"strings"

	"github.com/spf13/cobra"
)

// confirm asks a question, and reports whether the answer is yes.
func confirm(cmd *cobra.Command, question string) bool {
	cmd.PrintErrf("\n%s [y/N] ", question)
	answered := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // Input that ends is a no.
		answered <- strings.ToLower(strings.TrimSpace(answer))
	}()
	defer cmd.PrintErrln()
	select {
	case answer := <-answered:
		return answer == "y" || answer == "yes"
	case <-cmd.Context().Done():
		return false
	}
}
