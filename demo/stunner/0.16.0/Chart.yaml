apiVersion: v2
name: stunner
description: A small stand-in for the chart of the STUNner gateway operator
version: 0.16.0
appVersion: 0.16.0
