package controlplane

import (
	"context"
	"fmt"
	"net/url"

	"go.etcd.io/etcd/client/pkg/v3/transport"
	"go.etcd.io/etcd/server/v3/embed"
	"go.uber.org/zap"
)

func (c *ControlPlane) startEtcd(ctx context.Context) error {
	config := embed.NewConfig()
	config.Dir = c.path("etcd")
	config.ListenClientUrls = []url.URL{{Scheme: "https", Host: "127.0.0.1:0"}}
	config.AdvertiseClientUrls = config.ListenClientUrls
	config.ListenPeerUrls = nil
	config.ClientTLSInfo = transport.TLSInfo{
		CertFile: c.path("server.crt"), KeyFile: c.path("server.key"), TrustedCAFile: c.path("ca.crt"), ClientCertAuth: true,
	}
	config.EnableGRPCGateway = false
	config.UnsafeNoFsync = true // the data ends with the lab
	config.ZapLoggerBuilder = embed.NewZapLoggerBuilder(zap.NewNop())

	etcd, err := embed.StartEtcd(config)
	if err != nil {
		return fmt.Errorf("etcd: %w", err)
	}
	c.etcd = etcd
	select {
	case <-etcd.Server.ReadyNotify():
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
