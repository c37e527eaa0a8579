// Package e2e runs the built binary against live labs. Its tests need the build tag e2e,
// and those that play every scenario need the tag scenarios too.
package e2e
