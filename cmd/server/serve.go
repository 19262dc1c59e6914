package main

import (
	"context"
	"fmt"
	"net"
	"path"
	"strings"

	"gnomon/internal/server"
	"gnomon/web"
)

type serveCommand struct {
	Listen      string   `default:"${defaultListen}" placeholder:"HOST:PORT" help:"${listen}"`
	Prefix      string   `placeholder:"/PATH" help:"Serve under this path, for a proxy that does not strip it."`
	EmbedOrigin []string `placeholder:"ORIGIN" help:"${embedOrigin}"`
	dataFlags
}

func (c *serveCommand) Run(ctx context.Context) error {
	if err := web.Check(web.Files()); err != nil {
		return err
	}
	framers, err := server.ParseOrigins(c.EmbedOrigin)
	if err != nil {
		return fmt.Errorf("--embed-origin %w", err)
	}
	data, err := c.open(ctx)
	if err != nil {
		return err
	}
	options := server.Options{App: web.Files(), Build: build(), Prefix: c.Prefix, Framers: framers}
	handler, err := server.New(data, options)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("--listen %s: %w", c.Listen, err)
	}
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1) // browsers allow WebGPU there
	}
	fmt.Printf("Gnomon is at http://%s%s/\n", &address, strings.TrimSuffix(path.Join("/", c.Prefix), "/"))
	go data.Warm(ctx)
	return server.Serve(ctx, listener, handler)
}
