#!/bin/sh
# The bed's --install hook for ci/upgrade-kubeadm.sh: install.sh kubeadm|kubelet VERSION. Its nodes have both releases at hand.
ln -sf "/bed/kubernetes/$2/$1" /usr/local/bin/
