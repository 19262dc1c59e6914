package main

import (
	"fmt"
	"net"
	"net/http"
	"time"

	"gnomon/internal/server"
	"gnomon/internal/site"
	"gnomon/web"
)

type serveCommand struct {
	Listen string `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"The address to listen on (${default}). Port 0 takes any that is free."`
	site.Sources
}

func (c *serveCommand) Run() error {
	data, err := site.Open(c.Sources)
	if err != nil {
		return err
	}
	handler, err := server.New(data, web.Files())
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
	fmt.Printf("Gnomon is at http://%s/\n", &address)
	return (&http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}).Serve(listener)
}
