// Package e2e tests hookmgr as its users run it: installed, under the real Claude Code client,
// against a scripted API. `go test -short` leaves these tests out.
package e2e
