apiVersion: v2
name: shop
description: What the tests of adoption install with Helm, and build a release from.
version: 1.0.0
